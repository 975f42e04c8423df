package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// The parts of internal/analysis/stylometry/sweep's pairing, in order. Each has a row for every rotation.
const (
	penalties = iota
	classesForA
	classesForB
	lanesForB
)

func accumulate(isa vector.ISA) {
	f := vector.Begin(isa, "accumulate", "func(terms *float32, program *uint32, draws int, runningSums, a, b *float32, pairing *uint32)")
	terms, program, runningSums := vector.Param("terms"), vector.Param("program"), vector.Param("runningSums")
	a, b, pairing := vector.Param("a"), vector.Param("b"), vector.Param("pairing")
	part := func(which, rotation int) operand.Mem {
		return vector.At(pairing, (which*rotations+rotation)*vector.ConstantBytes)
	}
	sums, running := f.Vectors(rotations), f.Vectors(rotations)
	r := minima{ISA: isa, best: f.Vector(), runnerUp: f.Vector(), class: f.Vector(), t: f.Vector(), u: f.Vector()}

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
			for rotation, sum := range to {
				build.VADDPS(vector.At(offset, rotation*isa.Bytes), sum, sum)
			}
			vector.Advance(program, 4)
		})
		build.Label(label + "Done")
	}
	vector.Repeat("draw", vector.Param("draws"), func() {
		for rotation := range rotations {
			build.VXORPS(running[rotation], running[rotation], running[rotation])
			build.VMOVUPS(part(penalties, rotation), sums[rotation])
		}
		addList("staying", running)
		addList("leaving", sums)
		for rotation := range rotations {
			stored := vector.At(runningSums, rotation*isa.Bytes)
			build.VADDPS(stored, running[rotation], running[rotation])
			build.VMOVUPS(running[rotation], stored)
			build.VADDPS(running[rotation], sums[rotation], sums[rotation])
		}
		vector.Advance(runningSums, rotations*isa.Bytes)
		r.run(a, sums, func(rotation int) operand.Mem { return part(classesForA, rotation) })
		for rotation, sum := range sums {
			build.VMOVUPS(part(lanesForB, rotation), r.t)
			build.VPERMPS(sum, r.t, sum)
		}
		r.run(b, sums, func(rotation int) operand.Mem { return part(classesForB, rotation) })
	})
	f.End()
}

// minima holds each row's least sum, its class, and the least sum of any other class.
type minima struct {
	vector.ISA
	best, runnerUp, class, t, u reg.VecPhysical
}

// run updates the minima at state with the sums, and moves state on to the next.
func (r minima) run(state reg.Register, sums []reg.VecPhysical, classOf func(rotation int) operand.Mem) {
	const less, notEqual = operand.U8(1), operand.U8(4)
	kept := []reg.VecPhysical{r.best, r.runnerUp, r.class}
	r.Load(build.VMOVUPS, state, kept)
	for rotation, sum := range sums {
		build.VMAXPS(sum, r.best, r.t)
		if r.Wide() {
			build.VPCMPD(notEqual, classOf(rotation), r.class, reg.K1)
			build.VMINPS(r.t, r.runnerUp, reg.K1, r.runnerUp)
			build.VCMPPS(less, r.best, sum, reg.K2)
			build.VMOVUPS(classOf(rotation), reg.K2, r.class)
		} else {
			// Sums order as their bits do, and a mask of ones is above them all.
			build.VPCMPEQD(classOf(rotation), r.class, r.u)
			build.VPOR(r.u, r.t, r.t)
			build.VPMINUD(r.t, r.runnerUp, r.runnerUp)
			build.VCMPPS(less, r.best, sum, r.u)
			build.VBLENDVPS(r.u, classOf(rotation), r.class, r.class)
		}
		build.VMINPS(sum, r.best, r.best)
	}
	r.Store(build.VMOVUPS, state, kept)
	vector.Advance(state, len(kept)*r.Bytes)
}
