package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/term"
	"whichnorm/tools/internal/vector"
)

// eachPatch visits a tile in patches of some registers' lanes by some rows. It
// moves the lanes and rows pointers, and the pointers into tiles of values.
func eachPatch(laneBytes, rowsAtOnce int, lanes, rows reg.Register, tiles []reg.Register, patch func()) {
	vector.Repeat("lanes", operand.U32(uint32(columnBytes/laneBytes)), func() {
		vector.Repeat("rows", operand.U32(uint32(side/rowsAtOnce)), func() {
			patch()
			vector.Advance(rows, 4*rowsAtOnce)
			for _, tile := range tiles {
				vector.Advance(tile, rowsAtOnce*columnBytes)
			}
		})
		vector.Advance(rows, -columnBytes)
		vector.Advance(lanes, laneBytes)
		for _, tile := range tiles {
			vector.Advance(tile, laneBytes-tileBytes)
		}
	})
}

// eachColumn runs body with pointers to each column of two blocks, and returns
// them as they stand after the last.
func eachColumn(lanes, rows, columns reg.Register, rowBytes int, body func(lanes, rows reg.Register)) (reg.Register, reg.Register) {
	lanes, rows = vector.Copy(lanes), vector.Copy(rows)
	vector.Repeat("columns", columns, func() {
		body(lanes, rows)
		vector.Advance(lanes, columnBytes)
		vector.Advance(rows, rowBytes)
	})
	return lanes, rows
}

// sumKernel sets values to earlier plus the terms of some columns. With boxes
// set, each row is a box, and a lane's gaps are those to its nearest point.
func sumKernel(isa vector.ISA, k kernel, rowsAtOnce int, boxes bool) {
	name, rowBytes := "sum", columnBytes
	if boxes {
		name, rowBytes = "box", 2*columnBytes
	}
	f := vector.Begin(isa, name+k.name, "func(values, earlier *int32, lanes, rows *float32, columns int, constants *float32)")
	values, earlier, columns := vector.Param("values"), vector.Param("earlier"), vector.Param("columns")
	lanes, rows := vector.Param("lanes"), vector.Param("rows")
	n := len(k.terms)
	// On NEON a broadcast is dear, so one serves all sixteen lanes unless tables need the registers.
	parts, cells := 1, []reg.VecPhysical(nil)
	if f.NEON() && slices.Max(k.terms) < term.Power {
		parts, cells = columnBytes/f.Bytes, f.Vectors(rowBytes/columnBytes)
	}
	sums, column := f.Vectors(rowsAtOnce*parts*n), f.Vectors(parts)
	a := newArithmetic(f, k.terms, parts, vector.Param("constants"))
	if cells == nil {
		cells = []reg.VecPhysical{a.t, a.t}
	}
	eachPatch(parts*f.Bytes, rowsAtOnce, lanes, rows, []reg.Register{values, earlier}, func() {
		vector.Zero(build.VXORPS, sums...)
		eachColumn(lanes, rows, columns, rowBytes, func(lanes, rows reg.Register) {
			f.Load(build.VMOVUPS, lanes, column)
			a.beginColumn(column...)
			for i := range rowsAtOnce * parts {
				row, part := i/parts, i%parts
				// withCell applies an operation to some lanes and the row's cell, or an end of
				// its box. Only AVX-512 has the operation's form that broadcasts.
				withCell := func(broadcasting, plain vector.Instruction, end int, lanes reg.VecPhysical) {
					cell := vector.At(rows, 4*row+end*columnBytes)
					if f.Wide() {
						broadcasting(cell, lanes, a.gap)
						return
					}
					if part == 0 {
						build.VBROADCASTSS(cell, cells[end])
					}
					plain(cells[end], lanes, a.gap)
				}
				if boxes {
					withCell(build.VMAXPS_BCST, build.VMAXPS, 0, column[part])
					withCell(build.VMINPS_BCST, build.VMINPS, 1, a.gap)
					a.subtract(a.gap, column[part], a.gap)
				} else {
					withCell(build.VSUBPS_BCST, a.subtract, 0, column[part])
				}
				a.add(part, sums[i*n:][:n])
			}
		})
		for own := range slices.Chunk(sums, n) {
			a.finish(own)
		}
		for i, sum := range sums {
			offset := i%n*tileBytes + i/n/parts*columnBytes + i/n%parts*f.Bytes
			if k.terms[i%n] == term.Max {
				build.VPMAXSD(vector.At(earlier, offset), sum, sum)
			} else {
				build.VADDPS(vector.At(earlier, offset), sum, sum)
			}
			build.VMOVUPS(sum, vector.At(values, offset))
		}
	})
	f.End()
}

// sparseKernel takes each marked pair of a lane and one of sixteen blocks, and
// finds the lane's values with that block. It keeps those with any within the
// lane's limit, as internal/search/tile's Strip, and returns their number.
func sparseKernel(isa vector.ISA, k kernel) {
	const stripBytes = columnBytes + 8
	f := vector.Begin(isa, "sparse"+k.name, "func(strips *int32, marks *uint64, lanes, blocks *float32, columns int, limits *int32, constants *float32) int")
	strips, marks, lanes, blocks := vector.Param("strips"), vector.Param("marks"), vector.Param("lanes"), vector.Param("blocks")
	columns, limits, kept, first := vector.Param("columns"), vector.Param("limits"), build.GP64(), build.GP64()
	sums, column, limit := f.Vectors(columnBytes/f.Bytes), f.Vector(), f.Vector()
	markBeyond := newMarker(f)
	a := newArithmetic(f, k.terms, 1, vector.Param("constants"))
	build.XORQ(kept, kept)
	build.XORQ(first, first)

	build.Label("words")
	word := vector.Copy(vector.At(marks, 0))
	build.TESTQ(word, word)
	build.JE(operand.LabelRef("next"))
	build.Label("pairs")
	lane, block := build.GP64(), build.GP64()
	build.TZCNTQ(word, block)
	build.ADDQ(first, block)
	build.MOVL(block.As32(), vector.At(strips, columnBytes))
	build.MOVQ(block, lane)
	build.ANDQ(operand.U8(side-1), lane)
	build.SUBQ(lane, block)
	build.IMULQ(columns, block)
	build.LEAQ(operand.Mem{Base: blocks, Index: block, Scale: 4}, block)
	build.VPBROADCASTD(operand.Mem{Base: limits, Index: lane, Scale: 4}, limit)
	build.LEAQ(operand.Mem{Base: lanes, Index: lane, Scale: 4}, lane)
	vector.Zero(build.VXORPS, sums...)
	eachColumn(block, lane, columns, columnBytes, func(block, lane reg.Register) {
		build.VBROADCASTSS(vector.At(lane, 0), column)
		a.beginColumn(column)
		for i := range sums {
			a.subtract(vector.At(block, i*f.Bytes), column, a.gap)
			a.add(0, sums[i:i+1])
		}
	})
	within, step := build.GP64(), build.GP64()
	build.XORQ(within, within)
	for i, sum := range sums {
		a.finish(sums[i : i+1])
		build.VMOVUPS(sum, vector.At(strips, i*f.Bytes))
		markBeyond(sum, limit, sum, within, i*f.Bytes/4)
	}
	build.XORQ(operand.U32(1<<side-1), within)
	build.MOVL(within.As32(), vector.At(strips, columnBytes+4))
	build.NEGQ(within) // Sets the carry unless it is 0.
	build.MOVQ(operand.U32(0), step)
	build.SBBQ(operand.U8(0), step)
	build.SUBQ(step, kept)
	build.ANDQ(operand.U8(stripBytes), step)
	build.ADDQ(step, strips)
	build.LEAQ(vector.At(word, -1), step)
	build.ANDQ(step, word)
	build.JNE(operand.LabelRef("pairs"))
	build.Label("next")
	vector.Advance(marks, 8)
	vector.Advance(first, 64)
	build.CMPQ(first, operand.U32(side*side))
	build.JL(operand.LabelRef("words"))
	build.Store(kept, build.ReturnIndex(0))
	f.End()
}
