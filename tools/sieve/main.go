// Command sieve generates the integer kernels of internal/search/sieve.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// The sizes of internal/search/sieve's types.
const (
	sumsBytes      = 64
	rowAt          = sumsBytes
	candidateBytes = sumsBytes + 8
	stepBytes      = 8
)

func main() {
	vector.Generate(func(isa vector.ISA) {
		for _, euclidean := range []bool{false, true} {
			siftKernel(isa, euclidean)
			if !isa.Wide() { // Rounding waits for memory, so wider registers would gain nothing.
				roundKernel(isa, euclidean)
			}
		}
	})
}

func name(kernel string, euclidean bool) string {
	if euclidean {
		return kernel + "Words"
	}
	return kernel + "Bytes"
}

// siftKernel adds one chunk of columns to the sums of some candidates, and keeps those
// that have a sum within its lane's limit. It returns their size in bytes, and reads
// up to seven candidates too many.
func siftKernel(isa vector.ISA, euclidean bool) {
	f := vector.Begin(isa, name("sift", euclidean), "func(kept, candidates *int32, count int, lanes, records *byte, steps int, limits *int32) int")
	parts := sumsBytes / f.Bytes
	perRow := parts
	if !euclidean {
		perRow *= 2 // A sum of gaps takes 64 bits, so even and odd lanes are summed apart.
	}
	rows := make([]reg.Register, 8/perRow)
	sums, lanes, limits, cell, t := f.Vectors(8), f.Vectors(perRow), f.Vectors(parts), f.Vector(), f.Vector()
	limitsAt := vector.Param("limits")
	for i, limit := range limits {
		build.VMOVUPS(vector.At(limitsAt, i*f.Bytes), limit)
	}
	kept, next, left := vector.Param("kept"), vector.Param("candidates"), vector.Param("count")

	build.Label("candidates")
	step := vector.Param("steps")
	build.SHLQ(operand.U8(3), step)
	ends := vector.Param("records")
	build.ADDQ(step, ends)
	build.ADDQ(operand.U8(stepBytes), step)
	for i := range rows { // Each points at the end of a row's cells, where its square is.
		row := build.GP64()
		build.MOVL(vector.At(next, i*candidateBytes+rowAt), row.As32())
		build.IMULQ(step, row)
		build.ADDQ(ends, row)
		rows[i] = row
		for _, sum := range sums[i*perRow:][:perRow] {
			if euclidean {
				build.VPBROADCASTD(vector.At(row, 0), sum)
			} else {
				build.VXORPS(sum, sum, sum)
			}
		}
	}
	build.NEGQ(step)
	build.ADDQ(operand.U8(stepBytes), step)
	lanesAtStep := vector.Param("lanes")
	build.Label("steps")
	for half := range 2 * parts / perRow {
		for i, lane := range lanes {
			build.VMOVUPS(vector.At(lanesAtStep, half*sumsBytes+i*f.Bytes), lane)
		}
		for i, row := range rows {
			at := operand.Mem{Base: row, Index: step, Scale: 1, Disp: 4 * half}
			if euclidean {
				build.VBROADCASTSS(at, cell)
			} else {
				build.VBROADCASTSD(at, cell)
			}
			for j, sum := range sums[i*perRow:][:perRow] {
				switch {
				case !euclidean:
					build.VPSADBW(lanes[j], cell, t)
					build.VPADDD(t, sum, sum)
				case f.Wide():
					build.VPDPWSSD(lanes[j], cell, sum)
				default:
					build.VPMADDWD(lanes[j], cell, t)
					build.VPADDD(t, sum, sum)
				}
			}
		}
	}
	vector.Advance(lanesAtStep, 2*sumsBytes)
	build.ADDQ(operand.U8(stepBytes), step)
	build.JL(operand.LabelRef("steps"))

	for i := range rows {
		own := sums[i*perRow:][:perRow]
		for j, sum := range own[:parts] {
			if euclidean {
				build.VPADDD(vector.At(lanesAtStep, j*f.Bytes), sum, sum)
			} else {
				build.VPSLLQ(operand.U8(32), own[parts+j], t)
				build.VPADDD(t, sum, sum)
			}
			build.VPADDD(vector.At(next, i*candidateBytes+j*f.Bytes), sum, sum)
		}
	}
	// within sets a bit for each lane whose sum is within its limit, and the zero flag if none is.
	within := func(bits reg.GPVirtual, sums []reg.VecPhysical) {
		if f.Wide() {
			build.VPCMPGTD(limits[0], sums[0], reg.K1)
			build.KMOVW(reg.K1, bits.As32())
		} else {
			high := build.GP32()
			build.VPCMPGTD(limits[0], sums[0], t)
			build.VMOVMSKPS(t, bits.As32())
			build.VPCMPGTD(limits[1], sums[1], t)
			build.VMOVMSKPS(t, high)
			build.SHLL(operand.U8(8), high)
			build.ORL(high, bits.As32())
		}
		build.XORL(operand.U32(0xffff), bits.As32())
	}
	for j, least := range lanes[:parts] {
		build.VPMINSD(sums[j], sums[perRow+j], least)
		for i := 2; i < len(rows); i++ {
			build.VPMINSD(sums[i*perRow+j], least, least)
		}
	}
	within(build.GP64(), lanes)
	build.JZ(operand.LabelRef("next"))

	// All loads come first, since one may have to wait until each earlier store knows its address.
	tails := make([]reg.GPVirtual, len(rows)) // A candidate's row, with its bits above.
	for i := range tails {
		row := build.GP64()
		tails[i] = build.GP64()
		within(tails[i], sums[i*perRow:])
		build.SHLQ(operand.U8(32), tails[i])
		build.MOVL(vector.At(next, i*candidateBytes+rowAt), row.As32())
		build.ORQ(row, tails[i])
	}
	for i, tail := range tails {
		for j, sum := range sums[i*perRow:][:parts] {
			build.VMOVUPS(sum, vector.At(kept, j*f.Bytes))
		}
		build.MOVQ(tail, vector.At(kept, rowAt))
		build.SHRQ(operand.U8(32), tail)
		build.LEAQ(vector.At(kept, candidateBytes), tail)
		build.CMOVQNE(tail, kept)
		build.CMPQ(left, operand.U8(uint8(i+1)))
		build.JE(operand.LabelRef("done"))
	}
	build.Label("next")
	vector.Advance(next, len(rows)*candidateBytes)
	build.SUBQ(operand.U8(uint8(len(rows))), left)
	build.JG(operand.LabelRef("candidates"))

	build.Label("done")
	build.SUBQ(vector.Param("kept"), kept)
	build.Store(kept, build.ReturnIndex(0))
	f.End()
}

// roundKernel puts one chunk of some rows on the grid, eight columns at a time. For
// each eight, axes has their centres and then their scales.
func roundKernel(isa vector.ISA, euclidean bool) {
	f := vector.Begin(isa, name("round", euclidean), "func(records *byte, cells *float64, rows, columns, steps int, axes, bounds *float64)")
	records, cells, columns, steps, bounds := vector.Param("records"), vector.Param("cells"), vector.Param("columns"), vector.Param("steps"), vector.Param("bounds")
	least, greatest, halves, square, t := f.Vector(), f.Vector(), f.Vectors(2), f.Vector().AsX(), f.Vector().AsX()
	build.VBROADCASTSD(vector.At(bounds, 0), least)
	build.VBROADCASTSD(vector.At(bounds, 8), greatest)
	eights, size := vector.Copy(steps), stepBytes
	if euclidean {
		build.INCQ(eights)
		build.SHRQ(operand.U8(1), eights)
		size *= 2
	}
	vector.Repeat("rows", vector.Param("rows"), func() {
		to, from, axes := vector.Copy(records), vector.Copy(cells), vector.Param("axes")
		build.VPXOR(square, square, square)
		vector.Repeat("eights", eights, func() {
			for i, half := range halves {
				build.VMOVUPD(vector.At(from, 32*i), half)
				build.VSUBPD(vector.At(axes, 32*i), half, half)
				build.VMULPD(vector.At(axes, 64+32*i), half, half)
				build.VMAXPD(least, half, half)
				build.VMINPD(greatest, half, half)
				build.VCVTPD2DQY(half, half.AsX())
			}
			build.VPACKSSDW(halves[1].AsX(), halves[0].AsX(), t)
			if euclidean {
				build.VMOVDQU(t, vector.At(to, 0))
				build.VPMADDWD(t, t, t)
				build.VPADDD(t, square, square)
			} else {
				build.VPACKUSWB(t, t, t)
				build.VMOVQ(t, vector.At(to, 0))
			}
			vector.Advance(to, size)
			vector.Advance(from, 64)
			vector.Advance(axes, 128)
		})
		build.LEAQ(operand.Mem{Base: records, Index: steps, Scale: stepBytes, Disp: stepBytes}, records)
		build.LEAQ(operand.Mem{Base: cells, Index: columns, Scale: 8}, cells)
		if euclidean {
			for _, order := range []uint8{0x4e, 0xb1} {
				build.VPSHUFD(operand.U8(order), square, t)
				build.VPADDD(t, square, square)
			}
			build.VPSRLD(operand.U8(1), square, square)
			build.VMOVD(square, vector.At(records, -stepBytes))
		}
	})
	f.End()
}
