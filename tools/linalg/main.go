// Command linalg generates the matrix product's micro-kernels.
package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// A tile is three vectors wide, and as tall as the remaining registers allow.
const width = 3

func main() { vector.Generate(addTile, countTile) }

// A tile holds a product's sums, and the factors of one step.
type tile struct {
	*vector.Function
	sums  [][]reg.VecPhysical
	right []reg.VecPhysical
	left  reg.VecPhysical
}

func newTile(f *vector.Function) tile {
	t := tile{f, make([][]reg.VecPhysical, f.Registers/(width+1)), f.Vectors(width), f.Vector()}
	for i := range t.sums {
		t.sums[i] = f.Vectors(width)
	}
	return t
}

func sliceParam(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }

// multiply adds the product of the packed panels a and b to the sums.
func (t tile) multiply() {
	a, b := sliceParam("a"), sliceParam("b")
	vector.Repeat("step", vector.Param("depth"), func() {
		t.Load(build.VMOVUPD, b, t.right)
		for i, row := range t.sums {
			build.VBROADCASTSD(vector.At(a, 8*i), t.left)
			for j, sum := range row {
				build.VFMADD231PD(t.right[j], t.left, sum)
			}
		}
		vector.Advance(a, 8*len(t.sums))
		vector.Advance(b, width*t.Bytes)
	})
}

func addTile(isa vector.ISA) {
	t := newTile(vector.Begin(isa, "addTile", "func(c []float64, stride int, a, b []float64, depth int)"))
	c, stride := sliceParam("c"), vector.Param("stride")
	build.SHLQ(operand.U8(3), stride)
	eachCell := func(visit func(sum reg.VecPhysical, cell operand.Mem)) {
		at := vector.Copy(c)
		for _, row := range t.sums {
			for j, sum := range row {
				visit(sum, vector.At(at, j*t.Bytes))
			}
			build.ADDQ(stride, at)
		}
	}
	build.Comment("Load the tile, and ask for the one to its right, which comes next.")
	eachCell(func(sum reg.VecPhysical, cell operand.Mem) {
		build.VMOVUPD(cell, sum)
		build.PREFETCHT1(cell.Offset((width+1)*t.Bytes - 8))
	})
	t.multiply()
	eachCell(func(sum reg.VecPhysical, cell operand.Mem) { build.VMOVUPD(sum, cell) })
	t.End()
}

// countTile compares a tile's cells with a bound, and never stores them.
func countTile(isa vector.ISA) {
	t := newTile(vector.Begin(isa, "countTile", "func(counts *[8]int64, least float64, a, b []float64, depth int)"))
	sums := slices.Concat(t.sums...)
	vector.Zero(build.VXORPD, sums...)
	t.multiply()

	counts := vector.At(vector.Param("counts"), 0)
	least, total, minusOne := t.right[0], t.right[1], t.right[2]
	build.VBROADCASTSD(operand.NewParamAddr("least", 8), least)
	build.VMOVUPD(counts, total)
	if t.Wide() {
		build.VPTERNLOGQ(operand.U8(0xff), least, least, minusOne)
	}
	for _, sum := range sums {
		const atLeast = operand.U8(0x1d)
		if t.Wide() {
			build.VCMPPD(atLeast, least, sum, reg.K1)
			build.VPSUBQ(minusOne, total, reg.K1, total)
		} else {
			build.VCMPPD(atLeast, least, sum, sum)
			build.VPSUBQ(sum, total, total)
		}
	}
	build.VMOVUPD(total, counts)
	t.End()
}
