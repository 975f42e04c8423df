package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/neon"
	"whichnorm/tools/internal/term"
	"whichnorm/tools/internal/vector"
)

// The search needs only three digits of a term.Power, so it has a quicker table than
// package term's, with a cubic in the mantissa. These kinds multiply that by g^4, g^8 and g^12.
const (
	power4 = term.Power + 1 + iota
	power8
	power12
	tangent // max(0, 1 + p ln g), for a small p.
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
	tangentsAt = powersAt + 2*5*columnBytes
)

func isTabled(t term.Kind) bool { return t >= term.Power && t != tangent }

type powerConstants struct{ high, low, c0, c1, c2 operand.Op }

// arithmetic emits the terms of one kernel.
type arithmetic struct {
	*vector.Function
	terms                               []term.Kind
	hasAllowance, tabled                bool
	gap, t, u, high, low, steep         reg.VecPhysical
	allowances                          []reg.VecPhysical  // One for each register of lanes.
	topBytes, entryBits, entryBytes     reg.VecPhysical    // For NEON's tables; see byteIndices.
	subtract                            vector.Instruction // On NEON it drops the sign too.
	abs, floor, ceiling, mantissa, unit operand.Op
	allowanceFactor                     operand.Op
	powers                              []powerConstants
	leastLogs                           []operand.Op // One for each tangent.
	constants                           reg.Register
}

// newArithmetic takes its scratch registers, and gives what remain to constants.
func newArithmetic(f *vector.Function, terms []term.Kind, parts int, constants reg.Register) *arithmetic {
	a := &arithmetic{Function: f, terms: terms, tabled: slices.ContainsFunc(terms, isTabled), constants: constants}
	a.hasAllowance = slices.Max(terms) >= term.Power || terms[0] == term.Root
	a.gap, a.t, a.u = f.Vector(), f.Vector(), f.Vector()
	if a.hasAllowance {
		a.allowances = f.Vectors(parts)
	}
	if a.tabled {
		a.high, a.low = f.Vector(), f.Vector()
	}
	if a.tabled && terms[0] > term.Power {
		a.steep = f.Vector()
	}
	a.subtract = build.VSUBPS
	var tables []reg.VecPhysical
	if f.NEON() {
		a.subtract = neon.Gap32.Emit
		tables = a.reserveTables()
	}
	a.abs = f.Constant(vector.At(constants, absAt))
	if a.hasAllowance {
		a.floor = f.Constant(vector.At(constants, floorAt))
	}
	for _, t := range terms {
		if t == tangent {
			a.leastLogs = append(a.leastLogs, f.Constant(a.tangentConstant(len(a.leastLogs), 0)))
		} else if isTabled(t) {
			at := func(i int) operand.Op {
				constant := vector.At(constants, powersAt+(5*len(a.powers)+i)*columnBytes)
				if !f.NEON() || i >= 2 {
					return f.Constant(constant)
				}
				pair := tables[4*len(a.powers)+2*i:]
				build.VMOVUPS(constant, pair[0])
				build.VMOVUPS(constant.Offset(f.Bytes), pair[1])
				return pair[0]
			}
			a.powers = append(a.powers, powerConstants{at(0), at(1), at(2), at(3), at(4)})
		}
	}
	rest := func(at int, used bool) operand.Op {
		if f.NEON() && used { // Only x86 reads an operand from memory without another instruction.
			return f.Constant(vector.At(constants, at))
		}
		return vector.At(constants, at)
	}
	a.ceiling, a.mantissa, a.unit = rest(ceilingAt, a.tabled), rest(mantissaAt, a.tabled), rest(oneAt, a.tabled)
	a.allowanceFactor = rest(allowanceAt, a.hasAllowance)
	return a
}

// reserveTables returns a pair of registers for each table of eight entries, and loads
// the constants of byteIndices.
func (a *arithmetic) reserveTables() (tables []reg.VecPhysical) {
	if !a.tabled {
		return nil
	}
	a.topBytes, a.entryBits, a.entryBytes = a.Vector(), a.Vector(), a.Vector()
	neon.Literal(0x07070707_03030303, 0x0f0f0f0f_0b0b0b0b, a.topBytes)
	neon.Literal(0x1c1c1c1c_1c1c1c1c, 0x1c1c1c1c_1c1c1c1c, a.entryBits)
	neon.Literal(0x03020100_03020100, 0x03020100_03020100, a.entryBytes)
	for _, t := range a.terms {
		if isTabled(t) {
			tables = append(tables, a.Vectors(4)...)
		}
	}
	return tables
}

// byteIndices turns bits 26 to 28 of each lane into the places of that entry's four
// bytes, since NEON looks up only bytes.
func (a *arithmetic) byteIndices(lanes, indices reg.VecPhysical) {
	neon.Shuffle.Emit(a.topBytes, lanes, indices)
	neon.KeepMasked.Emit(a.entryBits, a.entryBytes, indices)
}

func (a *arithmetic) lookUp(table operand.Op, indices, entries reg.VecPhysical) {
	if a.NEON() {
		neon.ShufflePair.Emit(indices, table, entries)
	} else {
		build.VPERMPS(table, indices, entries)
	}
}

// beginColumn finds how much of a gap from these lanes could be rounding alone.
func (a *arithmetic) beginColumn(lanes ...reg.VecPhysical) {
	for part, allowance := range a.allowances {
		build.VANDPS(a.abs, lanes[part], allowance)
		build.VMULPS(a.allowanceFactor, allowance, allowance)
		if a.leastLogs != nil { // A gap of 0 must come out negative.
			build.VADDPS(a.floor, allowance, allowance)
		}
	}
}

// add adds each term of the difference in a.gap, from one register of lanes, to its sum.
// Non-negative floats order as integers do, and integer instructions run on more ports.
func (a *arithmetic) add(part int, sums []reg.VecPhysical) {
	if !a.NEON() && (a.hasAllowance || slices.Contains(a.terms, term.One) || slices.Contains(a.terms, term.Max)) {
		build.VANDPS(a.abs, a.gap, a.gap)
	}
	if a.hasAllowance {
		build.VSUBPS(a.allowances[part], a.gap, a.gap)
	}
	if a.leastLogs != nil {
		build.VPSRAD(operand.U8(logShift), a.gap, a.u)
		for i, sum := range sums[len(sums)-len(a.leastLogs):] {
			build.VPMAXSD(a.leastLogs[i], a.u, a.t)
			build.VPADDD(a.t, sum, sum)
		}
	}
	if a.tabled || a.terms[0] == term.Root {
		build.VPMAXSD(a.floor, a.gap, a.gap)
	}
	squared := slices.ContainsFunc(a.terms, term.Kind.NeedsSquare)
	if squared {
		build.VMULPS(a.gap, a.gap, a.t)
	}
	powers := 0
	for i, t := range a.terms {
		switch {
		case t == term.Root && a.NEON():
			neon.RootEstimate.Emit(a.gap, a.t)
			build.VMULPS(a.gap, a.t, a.u)
			neon.RootStep.Emit(a.u, a.t, a.t)
			build.VFMADD231PS(a.u, a.t, sums[i])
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
		case isTabled(t):
			if powers == 0 {
				a.splitGap(t)
			}
			a.addPower(t, a.powers[powers], sums[i])
			powers++
		}
	}
}

// A tangent sums the bits of its gaps as integers, which are nearly their logarithms. So
// many low bits are dropped, to leave room for a chunk of columns.
const logShift = 6

// tangentConstant addresses a field of one of internal/search/tile's tangentConstants.
func (a *arithmetic) tangentConstant(tangent, field int) operand.Mem {
	return vector.At(a.constants, tangentsAt+(3*tangent+field)*columnBytes)
}

// finish turns the sums of one register of lanes into floats, where they are not.
func (a *arithmetic) finish(sums []reg.VecPhysical) {
	for i, sum := range sums[len(sums)-len(a.leastLogs):] {
		build.VPSUBD(a.tangentConstant(i, 1), sum, sum)
		build.VCVTDQ2PS(sum, sum)
		build.VMULPS(a.tangentConstant(i, 2), sum, sum)
	}
}

// splitGap leaves the two halves of the gap's exponent in a.high and a.low, and
// its mantissa in a.gap. The tables of AVX2 and NEON have eight entries, so they
// cover a window of 64 exponents, and larger gaps are lowered into it.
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
	if a.NEON() {
		a.byteIndices(a.gap, a.high)
		build.VPSLLD(operand.U8(3), a.gap, a.low)
		a.byteIndices(a.low, a.low)
		neon.KeepMasked.Emit(a.mantissa, a.unit, a.gap)
		return
	}
	build.VPSRLD(operand.U8(26), a.gap, a.high)
	build.VPSRLD(operand.U8(23), a.gap, a.low)
	build.VANDPS(a.mantissa, a.gap, a.gap)
	build.VORPS(a.unit, a.gap, a.gap)
}

func (a *arithmetic) addPower(t term.Kind, c powerConstants, sum reg.VecPhysical) {
	a.lookUp(c.high, a.high, a.t)
	a.lookUp(c.low, a.low, a.u)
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
