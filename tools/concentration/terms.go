package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// narrow turns two registers of float64 into one of float32, which it leaves in low.
func narrow(f *vector.Function, low, high reg.VecPhysical) {
	if f.Wide() {
		build.VCVTPD2PS(low, low.AsY())
		build.VCVTPD2PS(high, high.AsY())
		build.VINSERTF64X4(operand.U8(1), high.AsY(), low, low)
	} else {
		build.VCVTPD2PSY(low, low.AsX())
		build.VCVTPD2PSY(high, high.AsX())
		build.VINSERTF128(operand.U8(1), high.AsX(), low, low)
	}
}

// widen undoes narrow.
func widen(f *vector.Function, low, high reg.VecPhysical) {
	if f.Wide() {
		build.VEXTRACTF64X4(operand.U8(1), low, high.AsY())
		build.VCVTPS2PD(low.AsY(), low)
		build.VCVTPS2PD(high.AsY(), high)
	} else {
		build.VEXTRACTF128(operand.U8(1), low, high.AsX())
		build.VCVTPS2PD(low.AsX(), low)
		build.VCVTPS2PD(high.AsX(), high)
	}
}

// gapsKernel subtracts in float64, and writes the gaps in float32: for every four
// rows, one run for each column.
func gapsKernel(isa vector.ISA) {
	f := vector.Begin(isa, "gaps", "func(gaps *float32, lanes, rows *float64, stride, runs, columns int)")
	gaps, block, rows, stride := vector.Param("gaps"), vector.Param("lanes"), vector.Param("rows"), vector.Param("stride")
	columns := vector.Param("columns")
	build.SHLQ(operand.U8(3), stride)
	column, cell, low, high, abs := f.Vectors(8*lanes/f.Bytes), f.Vector(), f.Vector(), f.Vector(), f.Vector()
	build.VPCMPEQD(abs.AsX(), abs.AsX(), abs.AsX())
	build.VPSRLD(operand.U8(1), abs.AsX(), abs.AsX())
	build.VPBROADCASTD(abs.AsX(), abs)
	vector.Repeat("runs", vector.Param("runs"), func() {
		block, firstRow := vector.Copy(block), vector.Copy(rows)
		vector.Repeat("columns", columns, func() {
			for i, part := range column {
				build.VMOVUPD(vector.At(block, i*f.Bytes), part)
			}
			row := vector.Copy(firstRow)
			for r := range runRows {
				build.VBROADCASTSD(vector.At(row, 0), cell)
				build.ADDQ(stride, row)
				for i := 0; i < len(column); i += 2 {
					build.VSUBPD(cell, column[i], low)
					build.VSUBPD(cell, column[i+1], high)
					narrow(f, low, high)
					build.VANDPS(abs, low, low)
					build.VMOVUPS(low, vector.At(gaps, 4*lanes*r+i/2*f.Bytes))
				}
			}
			vector.Advance(block, 8*lanes)
			vector.Advance(firstRow, 8)
			vector.Advance(gaps, 4*run)
		})
		build.LEAQ(operand.Mem{Base: rows, Index: stride, Scale: runRows}, rows)
	})
	f.End()
}

// termsKernel sums each pair's terms over the columns in float32, and adds the
// result to the pair's sum in float64.
func termsKernel(isa vector.ISA, term string) {
	f := vector.Begin(isa, "terms"+term, "func(sums *float64, gaps *float32, runs, columns int, table *float32)")
	sums, gaps, columns := vector.Param("sums"), vector.Param("gaps"), vector.Param("columns")
	partials, gap, t, u := f.Vectors(4*run/f.Bytes), f.Vector(), f.Vector(), f.Vector()
	var table powerTable
	if term == "Table" || term == "Steep" {
		table = loadPowerTable(f, vector.Param("table"))
	}
	add := func(at operand.Mem, partial reg.VecPhysical) {
		build.VMOVUPS(at, gap)
		switch term {
		case "Root":
			build.VSQRTPS(gap, gap)
		case "Two":
			build.VMULPS(gap, gap, gap)
		case "Steep":
			table.raise(gap, t, u)
			fallthrough
		case "Four":
			build.VMULPS(gap, gap, gap)
			build.VMULPS(gap, gap, gap)
		case "Ten":
			build.VMULPS(gap, gap, t)
			build.VMULPS(t, t, t)
			build.VMULPS(t, gap, gap)
			build.VMULPS(gap, gap, gap)
		case "Table":
			table.raise(gap, t, u)
		case "Max":
			build.VPMAXSD(gap, partial, partial)
			return
		}
		build.VADDPS(gap, partial, partial)
	}
	join := build.VADDPD
	if term == "Max" {
		join = build.VMAXPD
	}
	vector.Repeat("runs", vector.Param("runs"), func() {
		for _, partial := range partials {
			build.VXORPS(partial, partial, partial)
		}
		vector.Repeat("columns", columns, func() {
			for i, partial := range partials {
				add(vector.At(gaps, i*f.Bytes), partial)
			}
			vector.Advance(gaps, 4*run)
		})
		for i, partial := range partials {
			widen(f, partial, u)
			for j, part := range []reg.VecPhysical{partial, u} {
				at := vector.At(sums, (2*i+j)*f.Bytes)
				join(at, part, part)
				build.VMOVUPD(part, at)
			}
		}
		vector.Advance(sums, 8*run)
	})
	f.End()
}

// powerTable holds the fields of internal/analysis/concentration's powerTable, in order.
type powerTable struct {
	high, low, top, floor, mantissa, one, centre operand.Op
	series                                       [7]operand.Op
}

func loadPowerTable(f *vector.Function, pointer reg.Register) (p powerTable) {
	fields := []*operand.Op{&p.high, &p.low, &p.top, &p.floor, &p.mantissa, &p.one, &p.centre}
	for i := range p.series {
		fields = append(fields, &p.series[i])
	}
	for i, field := range fields {
		*field = f.Constant(vector.At(pointer, 4*lanes*i))
	}
	return p
}

func (p powerTable) raise(gap, scale, t reg.VecPhysical) {
	build.VPMAXSD(p.floor, gap, gap)
	build.VPSRLD(operand.U8(26), gap, scale)
	build.VPSRLD(operand.U8(23), gap, t)
	build.VPERMPS(p.high, scale, scale)
	build.VPERMPS(p.low, t, t)
	build.VMULPS(t, scale, scale)
	build.VANDPS(p.mantissa, gap, gap)
	build.VORPS(p.one, gap, gap)
	build.VSUBPS(p.centre, gap, gap)
	build.VMULPS(p.series[len(p.series)-1], gap, t)
	for i := len(p.series) - 2; i > 0; i-- {
		build.VADDPS(p.series[i], t, t)
		build.VMULPS(gap, t, t)
	}
	build.VADDPS(p.series[0], t, t)
	build.VMULPS(t, scale, gap)
}
