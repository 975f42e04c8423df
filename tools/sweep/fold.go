package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// The parts of internal/analysis/stylometry/sweep's pairing, in order. Each has a row for every turn.
const (
	floors = iota
	classesForA
	classesForB
	lanesForB
)

func fold(isa vector.ISA) {
	f := vector.Begin(isa, "fold", "func(terms *float32, program *uint32, draws int, cores, a, b *float32, pairing *uint32)")
	terms, program, cores := vector.Param("terms"), vector.Param("program"), vector.Param("cores")
	a, b, pairing := vector.Param("a"), vector.Param("b"), vector.Param("pairing")
	part := func(which, turn int) operand.Mem { return vector.At(pairing, (which*turns+turn)*vector.ConstantBytes) }
	sums, core := f.Vectors(turns), f.Vectors(turns)
	r := race{ISA: isa, best: f.Vector(), rival: f.Vector(), class: f.Vector(), t: f.Vector(), u: f.Vector()}

	// addList adds the terms of the program's next list of columns.
	addList := func(label string, to []reg.VecPhysical) {
		left, offset := build.GP64(), build.GP64()
		build.MOVL(vector.At(program, 0), left.As32())
		vector.Advance(program, 4)
		build.TESTQ(left, left)
		build.JZ(operand.LabelRef(label + "Done"))
		vector.Repeat(label, left, func() {
			build.MOVL(vector.At(program, 0), offset.As32())
			build.ADDQ(terms, offset)
			for turn, sum := range to {
				build.VADDPS(vector.At(offset, turn*isa.Bytes), sum, sum)
			}
			vector.Advance(program, 4)
		})
		build.Label(label + "Done")
	}
	vector.Repeat("draw", vector.Param("draws"), func() {
		for turn := range turns {
			build.VXORPS(core[turn], core[turn], core[turn])
			build.VMOVUPS(part(floors, turn), sums[turn])
		}
		addList("lasting", core)
		addList("passing", sums)
		for turn := range turns {
			stored := vector.At(cores, turn*isa.Bytes)
			build.VADDPS(stored, core[turn], core[turn])
			build.VMOVUPS(core[turn], stored)
			build.VADDPS(core[turn], sums[turn], sums[turn])
		}
		vector.Advance(cores, turns*isa.Bytes)
		r.run(a, sums, func(turn int) operand.Mem { return part(classesForA, turn) })
		for turn, sum := range sums {
			build.VMOVUPS(part(lanesForB, turn), r.t)
			build.VPERMPS(sum, r.t, sum)
		}
		r.run(b, sums, func(turn int) operand.Mem { return part(classesForB, turn) })
	})
	f.End()
}

// A race holds each row's least sum, its class, and the least sum of any other class.
type race struct {
	vector.ISA
	best, rival, class, t, u reg.VecPhysical
}

// run enters the sums in the race at state, and moves state on to the next.
func (r race) run(state reg.Register, sums []reg.VecPhysical, classOf func(turn int) operand.Mem) {
	const less, notEqual = operand.U8(1), operand.U8(4)
	kept := []reg.VecPhysical{r.best, r.rival, r.class}
	for i, v := range kept {
		build.VMOVUPS(vector.At(state, i*r.Bytes), v)
	}
	for turn, sum := range sums {
		build.VMAXPS(sum, r.best, r.t)
		if r.Wide() {
			build.VPCMPD(notEqual, classOf(turn), r.class, reg.K1)
			build.VMINPS(r.t, r.rival, reg.K1, r.rival)
			build.VCMPPS(less, r.best, sum, reg.K2)
			build.VMOVUPS(classOf(turn), reg.K2, r.class)
		} else {
			// Sums order as their bits do, and a mask of ones is above them all.
			build.VPCMPEQD(classOf(turn), r.class, r.u)
			build.VPOR(r.u, r.t, r.t)
			build.VPMINUD(r.t, r.rival, r.rival)
			build.VCMPPS(less, r.best, sum, r.u)
			build.VBLENDVPS(r.u, classOf(turn), r.class, r.class)
		}
		build.VMINPS(sum, r.best, r.best)
	}
	for i, v := range kept {
		build.VMOVUPS(v, vector.At(state, i*r.Bytes))
	}
	vector.Advance(state, len(kept)*r.Bytes)
}
