package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/term"
	"whichnorm/tools/internal/vector"
)

// boundsKernel returns the least and the greatest of some rows of sums.
func boundsKernel(isa vector.ISA) {
	f := vector.Begin(isa, "bounds", "func(sums *float64, rows int) (least, greatest float64)")
	sums, x := vector.Param("sums"), f.Vector()
	picks := []vector.Instruction{build.VMINPD, build.VMAXPD}
	bounds := [][]reg.VecPhysical{f.Vectors(8 * lanes / f.Bytes), f.Vectors(8 * lanes / f.Bytes)}
	for _, parts := range bounds {
		for _, part := range parts {
			build.VMOVUPD(vector.At(sums, 0), part)
		}
	}
	vector.Repeat("rows", vector.Param("rows"), func() {
		for i := range bounds[0] {
			build.VMOVUPD(vector.At(sums, i*f.Bytes), x)
			for side, pick := range picks {
				pick(x, bounds[side][i], bounds[side][i])
			}
		}
		vector.Advance(sums, 8*lanes)
	})
	for side, pick := range picks {
		bound := bounds[side][0]
		for _, part := range bounds[side][1:] {
			pick(part, bound, bound)
		}
		f.Fold(pick, bound, x, []string{"least", "greatest"}[side])
	}
	f.End()
}

// A tally emits the frame of a moments kernel, which turns each sum times a factor
// into a distance, and adds it and its square to the totals of its lane.
type tally struct {
	*vector.Function
	factor  reg.VecPhysical
	moments []reg.VecPhysical
}

func beginTally(isa vector.ISA, name string) tally {
	f := vector.Begin(isa, "moments"+name, "func(totals, sums *float64, rows int, factor float64, table *float32)")
	return tally{f, f.Broadcast("factor"), f.Vectors(2 * 8 * lanes / f.Bytes)}
}

// end runs body on each row of sums, and returns.
func (t tally) end(body func(sums reg.Register)) {
	totals, sums := vector.Param("totals"), vector.Param("sums")
	t.Load(build.VMOVUPD, totals, t.moments)
	vector.Repeat("rows", vector.Param("rows"), func() {
		body(sums)
		vector.Advance(sums, 8*lanes)
	})
	t.Store(build.VMOVUPD, totals, t.moments)
	t.End()
}

// add counts the distances of one register of a row.
func (t tally) add(part int, distances reg.VecPhysical) {
	sum, squares := t.moments[part], t.moments[len(t.moments)/2+part]
	build.VADDPD(distances, sum, sum)
	build.VMULPD(distances, distances, distances)
	build.VADDPD(distances, squares, squares)
}

// momentsKernel takes a whole power of each sum.
func momentsKernel(isa vector.ISA, name string, power uint) {
	t := beginTally(isa, name)
	base, x := t.Vector(), t.Vector()
	t.end(func(sums reg.Register) {
		for i := range 8 * lanes / t.Bytes {
			build.VMULPD(vector.At(sums, i*t.Bytes), t.factor, base)
			build.VMOVAPD(base, x)
			for bit := bits.Len(power) - 2; bit >= 0; bit-- {
				build.VMULPD(x, x, x)
				if power>>bit&1 == 1 {
					build.VMULPD(base, x, x)
				}
			}
			t.add(i, x)
		}
	})
}

// tableMomentsKernel takes each sum's root from a table, in float32.
func tableMomentsKernel(isa vector.ISA) {
	t := beginTally(isa, "Table")
	x, top, u, v := t.Vector(), t.Vector(), t.Vector(), t.Vector()
	table := term.LoadTable(t.Function, vector.Param("table"))
	t.end(func(sums reg.Register) {
		for i := 0; i < 8*lanes/t.Bytes; i += 2 {
			build.VMULPD(vector.At(sums, i*t.Bytes), t.factor, x)
			build.VMULPD(vector.At(sums, (i+1)*t.Bytes), t.factor, u)
			t.Narrow(x, u)
			table.Root(x, top, u, v)
			t.Widen(x, u)
			t.add(i, x)
			t.add(i+1, u)
		}
	})
}
