// Command linalg generates the matrix product's micro-kernels.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile is three vectors wide, and as tall as the remaining registers allow.
const vectors = 3

func main() {
	ConstraintExpr("amd64,!purego")
	kernel("addTileAVX512", 8, 64, ZMM)
	kernel("addTileAVX2", 4, 32, YMM)
	counter("countTileAVX512", 8, 64, ZMM)
	counter("countTileAVX2", 4, 32, YMM)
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

	multiply(sums, a, b, depth, vectorBytes, vector)
	eachCell(func(sum *reg.VecVirtual, cell Mem) { VMOVUPD(*sum, cell) })
	VZEROUPPER()
	RET()
}

// multiply adds the product of two packed panels to sums.
func multiply(sums [][vectors]reg.VecVirtual, a, b, depth reg.Register, vectorBytes int, vector func() reg.VecVirtual) {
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
	ADDQ(U32(8*len(sums)), a)
	ADDQ(U32(vectors*vectorBytes), b)
	DECQ(depth)
	JNZ(LabelRef("step"))
}

// counter compares a tile's cells with a bound, and never stores them.
func counter(name string, rows, vectorBytes int, vector func() reg.VecVirtual) {
	TEXT(name, NOSPLIT, "func(counts *[8]int64, least float64, a, b []float64, depth int)")
	Pragma("noescape")
	sums := make([][vectors]reg.VecVirtual, rows)
	for i := range sums {
		for j := range vectors {
			sums[i][j] = vector()
			VXORPD(sums[i][j], sums[i][j], sums[i][j])
		}
	}
	multiply(sums, Load(Param("a").Base(), GP64()), Load(Param("b").Base(), GP64()), Load(Param("depth"), GP64()), vectorBytes, vector)

	counts, least, total := Mem{Base: Load(Param("counts"), GP64())}, vector(), vector()
	VBROADCASTSD(NewParamAddr("least", 8), least)
	VMOVUPD(counts, total)
	const atLeast = 0x1d
	count := func(sum reg.VecVirtual) {
		VCMPPD(Imm(atLeast), least, sum, sum)
		VPSUBQ(sum, total, total)
	}
	if vectorBytes == 64 {
		minusOne := vector()
		VPTERNLOGQ(Imm(0xff), least, least, minusOne)
		count = func(sum reg.VecVirtual) {
			reached := K()
			VCMPPD(Imm(atLeast), least, sum, reached)
			VPSUBQ(minusOne, total, reached, total)
		}
	}
	for _, row := range sums {
		for _, sum := range row {
			count(sum)
		}
	}
	VMOVUPD(total, counts)
	VZEROUPPER()
	RET()
}
