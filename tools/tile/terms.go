package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/term"
	"whichnorm/tools/internal/vector"
)

// The search needs only three digits of a term.Power, so it has a quicker table than
// package term's, with a cubic in the mantissa. These kinds multiply that by g^4, g^8 and g^12.
const (
	power4 = term.Power + 1 + iota
	power8
	power12
)

// The order of the vectors in internal/search/tile's constants.
const (
	absAt = iota * columnBytes
	allowanceAt
	floorAt
	ceilingAt
	mantissaAt
	oneAt
	powersAt
)

type powerConstants struct{ high, low, c0, c1, c2 operand.Op }

// arithmetic emits the terms of one kernel.
type arithmetic struct {
	*vector.Function
	terms                                  []term.Kind
	hasAllowance, tabled                   bool
	gap, t, u, high, low, allowance, steep reg.VecPhysical
	abs, floor, ceiling, mantissa, unit    operand.Op
	allowanceFactor                        operand.Op
	powers                                 []powerConstants
}

// newArithmetic takes its scratch registers, and gives what remain to constants.
func newArithmetic(f *vector.Function, terms []term.Kind, constants reg.Register) *arithmetic {
	a := &arithmetic{Function: f, terms: terms, tabled: slices.Max(terms) >= term.Power}
	a.hasAllowance = a.tabled || terms[0] == term.Root
	a.gap, a.t, a.u = f.Vector(), f.Vector(), f.Vector()
	if a.hasAllowance {
		a.allowance = f.Vector()
	}
	if a.tabled {
		a.high, a.low = f.Vector(), f.Vector()
	}
	if terms[0] > term.Power {
		a.steep = f.Vector()
	}
	a.abs = f.Constant(vector.At(constants, absAt))
	if a.hasAllowance {
		a.floor = f.Constant(vector.At(constants, floorAt))
	}
	for _, t := range terms {
		if t >= term.Power {
			at := func(i int) operand.Op {
				return f.Constant(vector.At(constants, powersAt+(5*len(a.powers)+i)*columnBytes))
			}
			a.powers = append(a.powers, powerConstants{at(0), at(1), at(2), at(3), at(4)})
		}
	}
	a.allowanceFactor, a.ceiling = vector.At(constants, allowanceAt), vector.At(constants, ceilingAt)
	a.mantissa, a.unit = vector.At(constants, mantissaAt), vector.At(constants, oneAt)
	return a
}

// beginColumn finds how much of a gap from these lanes could be rounding alone.
func (a *arithmetic) beginColumn(lanes reg.VecPhysical) {
	if a.hasAllowance {
		build.VANDPS(a.abs, lanes, a.allowance)
		build.VMULPS(a.allowanceFactor, a.allowance, a.allowance)
	}
}

// add adds each term of the signed difference in a.gap to its sum. Non-negative
// floats order as integers do, and integer instructions run on more ports.
func (a *arithmetic) add(sums []reg.VecPhysical) {
	if a.hasAllowance || slices.Contains(a.terms, term.One) || slices.Contains(a.terms, term.Max) {
		build.VANDPS(a.abs, a.gap, a.gap)
	}
	if a.hasAllowance {
		build.VSUBPS(a.allowance, a.gap, a.gap)
		build.VPMAXSD(a.floor, a.gap, a.gap)
	}
	squared := slices.ContainsFunc(a.terms, term.Kind.NeedsSquare)
	if squared {
		build.VMULPS(a.gap, a.gap, a.t)
	}
	powers := 0
	for i, t := range a.terms {
		switch {
		case t == term.Root:
			if a.Wide() {
				build.VRSQRT14PS(a.gap, a.t)
			} else {
				build.VRSQRTPS(a.gap, a.t)
			}
			build.VFMADD231PS(a.gap, a.t, sums[i])
		case t == term.One:
			build.VADDPS(a.gap, sums[i], sums[i])
		case t == term.Two && squared:
			build.VADDPS(a.t, sums[i], sums[i])
		case t == term.Two || t.NeedsSquare():
			half := t.Half(a.gap, a.t, a.u)
			build.VFMADD231PS(half, half, sums[i])
		case t == term.Max:
			build.VPMAXSD(a.gap, sums[i], sums[i])
		default:
			if powers == 0 {
				a.splitGap(t)
			}
			a.addPower(t, a.powers[powers], sums[i])
			powers++
		}
	}
}

// splitGap leaves the two halves of the gap's exponent in a.high and a.low, and
// its mantissa in a.gap. AVX2's tables have eight entries, so they cover a
// window of 64 exponents, and larger gaps are lowered into it.
func (a *arithmetic) splitGap(t term.Kind) {
	if t > term.Power {
		build.VMULPS(a.gap, a.gap, a.t)
		build.VMULPS(a.t, a.t, a.t)
		build.VMOVAPS(a.t, a.steep)
		for range t - power4 {
			build.VMULPS(a.t, a.steep, a.steep)
		}
	}
	if a.Wide() {
		build.VPSRLD(operand.U8(27), a.gap, a.high)
		build.VPSRLD(operand.U8(23), a.gap, a.low)
		build.VGETMANTPS(operand.U8(0), a.gap, a.gap)
		return
	}
	build.VPMINSD(a.ceiling, a.gap, a.gap)
	build.VPSRLD(operand.U8(26), a.gap, a.high)
	build.VPSRLD(operand.U8(23), a.gap, a.low)
	build.VANDPS(a.mantissa, a.gap, a.gap)
	build.VORPS(a.unit, a.gap, a.gap)
}

func (a *arithmetic) addPower(t term.Kind, c powerConstants, sum reg.VecPhysical) {
	build.VPERMPS(c.high, a.high, a.t)
	build.VPERMPS(c.low, a.low, a.u)
	build.VMULPS(a.u, a.t, a.t)
	build.VADDPS(c.c2, a.gap, a.u)
	build.VFMADD213PS(c.c1, a.gap, a.u)
	build.VFMADD213PS(c.c0, a.gap, a.u)
	if t > term.Power {
		build.VMULPS(a.u, a.t, a.t)
		build.VFMADD231PS(a.t, a.steep, sum)
		return
	}
	build.VFMADD231PS(a.t, a.u, sum)
}
