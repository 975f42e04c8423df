package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/term"
	"whichnorm/tools/internal/vector"
)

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
			f.Load(build.VMOVUPD, block, column)
			row := vector.Copy(firstRow)
			for r := range runRows {
				build.VBROADCASTSD(vector.At(row, 0), cell)
				build.ADDQ(stride, row)
				for i := 0; i < len(column); i += 2 {
					build.VSUBPD(cell, column[i], low)
					build.VSUBPD(cell, column[i+1], high)
					f.Narrow(low, high)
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

// steep is the fourth power of a table's term.
const steep = term.Power + 1

// termsKernel sums each pair's terms over the columns in float32, and adds the
// result to the pair's sum in float64.
func termsKernel(isa vector.ISA, name string, kind term.Kind) {
	f := vector.Begin(isa, "terms"+name, "func(sums *float64, gaps *float32, runs, columns int, table *float32)")
	sums, gaps, columns := vector.Param("sums"), vector.Param("gaps"), vector.Param("columns")
	partials, gap, t, u := f.Vectors(4*run/f.Bytes), f.Vector(), f.Vector(), f.Vector()
	var table term.Table
	if kind >= term.Power {
		table = term.LoadTable(f, vector.Param("table"))
	}
	add := func(at operand.Mem, partial reg.VecPhysical) {
		build.VMOVUPS(at, gap)
		switch kind {
		case term.Root:
			build.VSQRTPS(gap, gap)
		case term.Two, term.Four, term.Ten:
			if kind.NeedsSquare() {
				build.VMULPS(gap, gap, t)
			}
			half := kind.Half(gap, t, t)
			build.VMULPS(half, half, gap)
		case term.Power:
			table.Raise(gap, t, u)
		case steep:
			table.Raise(gap, t, u)
			build.VMULPS(gap, gap, gap)
			build.VMULPS(gap, gap, gap)
		case term.Max:
			build.VPMAXSD(gap, partial, partial)
			return
		}
		build.VADDPS(gap, partial, partial)
	}
	join := build.VADDPD
	if kind == term.Max {
		join = build.VMAXPD
	}
	vector.Repeat("runs", vector.Param("runs"), func() {
		vector.Zero(build.VXORPS, partials...)
		vector.Repeat("columns", columns, func() {
			for i, partial := range partials {
				add(vector.At(gaps, i*f.Bytes), partial)
			}
			vector.Advance(gaps, 4*run)
		})
		for i, partial := range partials {
			f.Widen(partial, u)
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
