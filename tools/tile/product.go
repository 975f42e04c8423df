package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/neon"
	"whichnorm/tools/internal/vector"
)

// productKernel gives the squared distances between two blocks of int16 rows, as
// |a|² + |b|² - 2 a·b. A cell holds two columns, and a last one holds |a|².
func productKernel(isa vector.ISA) {
	f := vector.Begin(isa, "product", "func(values, lanes, rows *int32, cells int)")
	values, lanes, rows, cells := vector.Param("values"), vector.Param("lanes"), vector.Param("rows"), vector.Param("cells")
	column, t, sums := f.Vector(), f.Vector(), f.Vectors(f.Registers/2)
	eachPatch(f.Bytes, len(sums), lanes, rows, []reg.Register{values}, func() {
		vector.Zero(build.VXORPS, sums...)
		laneSquares, rowSquares := eachColumn(lanes, rows, cells, columnBytes, func(lanes, rows reg.Register) {
			build.VMOVUPS(vector.At(lanes, 0), column)
			if f.NEON() {
				neon.EvenHalves.Emit(column, t)
				neon.OddHalves.Emit(column, t)
			}
			for row, sum := range sums {
				switch {
				case f.Wide():
					build.VPDPWSSD_BCST(vector.At(rows, 4*row), column, sum)
				case f.NEON():
					if row%4 == 0 {
						build.VMOVUPS(vector.At(rows, 4*row), column)
					}
					neon.AddProducts(row%4*2).Emit(column, t, sum)
					neon.AddProducts(row%4*2+1).Emit(column, t, sum)
				default:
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

// roundKernel multiplies each lane of a block by its factor and rounds it to
// int16, two columns to a cell. It adds to each lane's squared length, and to the
// square of how far rounding moved it.
func roundKernel(isa vector.ISA) {
	f := vector.Begin(isa, "round", "func(rounded *int32, block *float32, cells int, factors *float32, squares *int32, moved *float32)")
	rounded, block, cells := vector.Param("rounded"), vector.Param("block"), vector.Param("cells")
	factors, squares, moved := vector.Param("factors"), vector.Param("squares"), vector.Param("moved")
	factor, square, move, exact, t, wholes := f.Vector(), f.Vector(), f.Vector(), f.Vector(), f.Vector(), f.Vectors(2)
	vector.Repeat("lanes", operand.U32(uint32(columnBytes/f.Bytes)), func() {
		build.VMOVUPS(vector.At(factors, 0), factor)
		build.VMOVUPS(vector.At(squares, 0), square)
		build.VMOVUPS(vector.At(moved, 0), move)
		eachColumn(rounded, block, cells, 2*columnBytes, func(rounded, block reg.Register) {
			for i, whole := range wholes {
				build.VMULPS(vector.At(block, i*columnBytes), factor, exact)
				build.VCVTPS2DQ(exact, whole)
				build.VCVTDQ2PS(whole, t)
				build.VSUBPS(t, exact, t)
				build.VFMADD231PS(t, t, move)
				build.VPSLLD(operand.U8(16), whole, whole)
			}
			build.VPSRLD(operand.U8(16), wholes[0], t)
			build.VORPS(wholes[1], t, t)
			build.VMOVUPS(t, vector.At(rounded, 0))
			build.VPMADDWD(t, t, t)
			build.VPADDD(t, square, square)
		})
		build.VMOVUPS(square, vector.At(squares, 0))
		build.VMOVUPS(move, vector.At(moved, 0))
		for _, pointer := range []reg.Register{rounded, block, factors, squares, moved} {
			vector.Advance(pointer, f.Bytes)
		}
	})
	f.End()
}
