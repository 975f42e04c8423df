// Command linalg generates the matrix product's micro-kernels.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../internal/linalg/kernel_amd64.s -stubs ../../internal/linalg/kernel_amd64.go -pkg linalg

// A tile is three vectors wide, and as tall as the remaining registers allow.
const vectors = 3

func main() {
	ConstraintExpr("amd64,!purego")
	kernel("addTileAVX512", 8, 64, ZMM)
	kernel("addTileAVX2", 4, 32, YMM)
	Generate()
}

func kernel(name string, rows, vectorBytes int, vector func() reg.VecVirtual) {
	TEXT(name, NOSPLIT, "func(c []float64, stride int, a, b []float64, depth int)")
	Pragma("noescape")
	c := Load(Param("c").Base(), GP64())
	stride := Load(Param("stride"), GP64())
	a := Load(Param("a").Base(), GP64())
	b := Load(Param("b").Base(), GP64())
	depth := Load(Param("depth"), GP64())
	SHLQ(Imm(3), stride)

	sums := make([][vectors]reg.VecVirtual, rows)
	eachCell := func(visit func(sum *reg.VecVirtual, cell Mem)) {
		row := GP64()
		MOVQ(c, row)
		for i := range sums {
			for j := range vectors {
				visit(&sums[i][j], Mem{Base: row, Disp: j * vectorBytes})
			}
			ADDQ(stride, row)
		}
	}
	Comment("Load the tile, and ask for the one to its right, which comes next.")
	eachCell(func(sum *reg.VecVirtual, cell Mem) {
		*sum = vector()
		VMOVUPD(cell, *sum)
		PREFETCHT1(cell.Offset((vectors+1)*vectorBytes - 8))
	})

	Label("step")
	var right [vectors]reg.VecVirtual
	for j := range right {
		right[j] = vector()
		VMOVUPD(Mem{Base: b, Disp: j * vectorBytes}, right[j])
	}
	for i := range sums {
		left := vector()
		VBROADCASTSD(Mem{Base: a, Disp: 8 * i}, left)
		for j := range right {
			VFMADD231PD(right[j], left, sums[i][j])
		}
	}
	ADDQ(U32(8*rows), a)
	ADDQ(U32(vectors*vectorBytes), b)
	DECQ(depth)
	JNZ(LabelRef("step"))

	eachCell(func(sum *reg.VecVirtual, cell Mem) { VMOVUPD(*sum, cell) })
	VZEROUPPER()
	RET()
}
