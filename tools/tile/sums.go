package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// eachPatch visits a tile in patches of one register's lanes by some rows. It
// moves the lanes and rows pointers, and the pointers into tiles of values.
func eachPatch(f *vector.Function, rowsAtOnce int, lanes, rows reg.Register, tiles []reg.Register, patch func()) {
	vector.Repeat("lanes", operand.U32(uint32(columnBytes/f.Bytes)), func() {
		vector.Repeat("rows", operand.U32(uint32(side/rowsAtOnce)), func() {
			patch()
			vector.Advance(rows, 4*rowsAtOnce)
			for _, tile := range tiles {
				vector.Advance(tile, rowsAtOnce*columnBytes)
			}
		})
		vector.Advance(rows, -columnBytes)
		vector.Advance(lanes, f.Bytes)
		for _, tile := range tiles {
			vector.Advance(tile, f.Bytes-tileBytes)
		}
	})
}

// eachColumn runs body with pointers to each column of two blocks, and returns
// them as they stand after the last.
func eachColumn(lanes, rows, columns reg.Register, body func(lanes, rows reg.Register)) (reg.Register, reg.Register) {
	lanes, rows = vector.Copy(lanes), vector.Copy(rows)
	vector.Repeat("columns", columns, func() {
		body(lanes, rows)
		vector.Advance(lanes, columnBytes)
		vector.Advance(rows, columnBytes)
	})
	return lanes, rows
}

func zero(vectors []reg.VecPhysical) {
	for _, v := range vectors {
		build.VXORPS(v, v, v)
	}
}

// sumKernel sets values to earlier plus the terms of some columns.
func sumKernel(isa vector.ISA, k kernel, rowsAtOnce int) {
	f := vector.Begin(isa, "sum"+k.name, "func(values, earlier *int32, lanes, rows *float32, columns int, constants *float32)")
	values, earlier, columns := vector.Param("values"), vector.Param("earlier"), vector.Param("columns")
	lanes, rows := vector.Param("lanes"), vector.Param("rows")
	n := len(k.terms)
	sums, column := f.Vectors(rowsAtOnce*n), f.Vector()
	a := newArithmetic(f, k.terms, vector.Param("constants"))
	eachPatch(f, rowsAtOnce, lanes, rows, []reg.Register{values, earlier}, func() {
		zero(sums)
		eachColumn(lanes, rows, columns, func(lanes, rows reg.Register) {
			build.VMOVUPS(vector.At(lanes, 0), column)
			a.beginColumn(column)
			for row := range rowsAtOnce {
				if f.Wide() {
					build.VSUBPS_BCST(vector.At(rows, 4*row), column, a.gap)
				} else {
					build.VBROADCASTSS(vector.At(rows, 4*row), a.gap)
					build.VSUBPS(a.gap, column, a.gap)
				}
				a.add(sums[row*n:][:n])
			}
		})
		for i, sum := range sums {
			offset := i%n*tileBytes + i/n*columnBytes
			if k.terms[i%n] == maximum {
				build.VPMAXSD(vector.At(earlier, offset), sum, sum)
			} else {
				build.VADDPS(vector.At(earlier, offset), sum, sum)
			}
			build.VMOVUPS(sum, vector.At(values, offset))
		}
	})
	f.End()
}

// boxKernel returns the lanes whose value to the nearest point of a box is
// within their limit. The box holds each column's least and greatest value.
func boxKernel(isa vector.ISA, k kernel) {
	f := vector.Begin(isa, "box"+k.name, "func(lanes, box *float32, columns int, limits *int32, constants *float32) uint32")
	lanes, box, limits, constants := vector.Param("lanes"), vector.Param("box"), vector.Param("limits"), vector.Param("constants")
	sums, column, least, greatest := f.Vectors(columnBytes/f.Bytes), f.Vector(), f.Vector(), f.Vector()
	a := newArithmetic(f, k.terms, constants)
	zero(sums)
	vector.Repeat("columns", vector.Param("columns"), func() {
		build.VBROADCASTSS(vector.At(box, 0), least)
		build.VBROADCASTSS(vector.At(box, 4), greatest)
		for i := range sums {
			build.VMOVUPS(vector.At(lanes, i*f.Bytes), column)
			a.beginColumn(column)
			build.VMAXPS(least, column, a.gap)
			build.VMINPS(greatest, a.gap, a.gap)
			build.VSUBPS(a.gap, column, a.gap)
			a.add(sums[i : i+1])
		}
		vector.Advance(lanes, columnBytes)
		vector.Advance(box, 8)
	})
	beyond := build.GP64()
	build.XORQ(beyond, beyond)
	for i, sum := range sums {
		build.VMULPS(vector.At(constants, shrinkAt), sum, sum)
		build.VMOVUPS(vector.At(limits, i*f.Bytes), column)
		markBeyond(f, sum, column, sum, beyond, i*f.Bytes/4)
	}
	build.XORQ(operand.U32(1<<side-1), beyond)
	build.Store(beyond.As32(), build.ReturnIndex(0))
	f.End()
}

// productKernel gives the squared distances between two blocks of int16 rows, as
// |a|² + |b|² - 2 a·b. A cell holds two columns, and a last one holds |a|².
func productKernel(isa vector.ISA) {
	f := vector.Begin(isa, "product", "func(values, lanes, rows *int32, cells int)")
	values, lanes, rows, cells := vector.Param("values"), vector.Param("lanes"), vector.Param("rows"), vector.Param("cells")
	sums, column, t := f.Vectors(f.Registers/2), f.Vector(), f.Vector()
	eachPatch(f, len(sums), lanes, rows, []reg.Register{values}, func() {
		zero(sums)
		laneSquares, rowSquares := eachColumn(lanes, rows, cells, func(lanes, rows reg.Register) {
			build.VMOVUPS(vector.At(lanes, 0), column)
			for row, sum := range sums {
				if f.Wide() {
					build.VPDPWSSD_BCST(vector.At(rows, 4*row), column, sum)
				} else {
					build.VPBROADCASTD(vector.At(rows, 4*row), t)
					build.VPMADDWD(column, t, t)
					build.VPADDD(t, sum, sum)
				}
			}
		})
		build.VMOVUPS(vector.At(laneSquares, 0), column)
		for row, sum := range sums {
			build.VPBROADCASTD(vector.At(rowSquares, 4*row), t)
			build.VPADDD(column, t, t)
			build.VPADDD(sum, sum, sum)
			build.VPSUBD(sum, t, t)
			build.VCVTDQ2PS(t, t)
			build.VMOVUPS(t, vector.At(values, row*columnBytes))
		}
	})
	f.End()
}
