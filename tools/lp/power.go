package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// The lengths of the two series in internal/search/metric's power.
const logTerms, expTerms = 10, 14

// power emits internal/search/metric's power function, step for step.
type power struct {
	*vector.Function
	lifted, exponent, s, t, u chains
	active                    int // How many of the chains are in use.
	skips                     int // Numbers the labels.

	// The constants, in the order of internal/search/metric's powerConstants.
	abs, p, lift, centre, mantissa, rootHalf, twoTo52, bias, one, least, most, rounder operand.Op
	log, exp                                                                           []operand.Op
}

// chains stands for one register in each of several computations. Each step waits for
// the last, so the processor is kept busy only if their steps alternate.
type chains []reg.VecPhysical

func (c chains) Asm() string { panic("lp: chains go through power.step") }

// step emits an instruction once for each chain.
func (p *power) step(instruction vector.Instruction, operands ...operand.Op) {
	for i := range p.active {
		own := slices.Clone(operands)
		for j, op := range own {
			if registers, ok := op.(chains); ok {
				own[j] = registers[i]
			}
		}
		instruction(own...)
	}
}

// newPower makes room for raising so many registers at once. If that is 0, it loads only abs.
func newPower(f *vector.Function, constants reg.Register, n int) *power {
	p := &power{Function: f, lifted: f.Vectors(n), exponent: f.Vectors(n), s: f.Vectors(n), t: f.Vectors(n), u: f.Vectors(n)}
	loaded := 0
	next := func() operand.Op {
		loaded++
		return f.Constant(vector.At(constants, (loaded-1)*partialBytes))
	}
	p.abs = next()
	if n == 0 {
		return p
	}
	for _, constant := range []*operand.Op{&p.p, &p.lift, &p.centre, &p.mantissa, &p.rootHalf, &p.twoTo52, &p.bias, &p.one, &p.least, &p.most, &p.rounder} {
		*constant = next()
	}
	for range logTerms {
		p.log = append(p.log, next())
	}
	for range expTerms {
		p.exp = append(p.exp, next())
	}
	return p
}

func (p *power) horner(coefficients []operand.Op, x, sum chains) {
	p.step(build.VMOVUPD, coefficients[len(coefficients)-1], sum)
	for i := len(coefficients) - 2; i >= 0; i-- {
		p.step(build.VFMADD213PD, coefficients[i], x, sum)
	}
}

// raiseUnlessZeros is raise for one or two vectors, but passes over one of zeros, as most
// gaps between one-hot rows are. NEON has no quick test for that.
func (p *power) raiseUnlessZeros(x chains) {
	if p.NEON() {
		p.raise(x)
		return
	}
	p.skips++
	rest, first, done := fmt.Sprint("rest", p.skips), fmt.Sprint("first", p.skips), fmt.Sprint("raised", p.skips)
	ifZeros := func(x reg.VecPhysical, label string) {
		if p.Wide() {
			build.VPTESTMQ(x, x, reg.K1)
			build.KORTESTW(reg.K1, reg.K1)
		} else {
			build.VPTEST(x, x)
		}
		build.JE(operand.LabelRef(label))
	}
	if len(x) == 2 {
		ifZeros(x[1], first)
		ifZeros(x[0], rest)
		p.raise(x)
		build.JMP(operand.LabelRef(done))
		build.Label(rest)
		p.raise(x[1:])
		build.Label(first)
	}
	ifZeros(x[0], done)
	p.raise(x[:1])
	build.Label(done)
}

// exponentBits hold every whole exponent that has a kernel.
const exponentBits = 10

// raiseWhole is internal/search/metric's wholePower, for the exponent in a register.
func (p *power) raiseWhole(x chains, exponent reg.Register) {
	p.active = len(x)
	p.skips++
	done := fmt.Sprint("raised", p.skips)
	p.step(build.VMOVUPD, p.one, p.t)
	// The loop is written out, since a branch that is taken costs more than the products.
	for bit := range exponentBits - 1 {
		even := fmt.Sprint("even", p.skips, "bit", bit)
		build.CMPQ(exponent, operand.U32(2<<bit))
		build.JL(operand.LabelRef(done))
		build.TESTQ(operand.U32(1<<bit), exponent)
		build.JE(operand.LabelRef(even))
		p.step(build.VMULPD, x, p.t, p.t)
		build.Label(even)
		p.step(build.VMULPD, x, x, x)
	}
	build.Label(done)
	p.step(build.VMULPD, x, p.t, x)
}

// raise replaces x by x^p.
func (p *power) raise(x chains) {
	p.active = len(x)
	p.step(build.VMULPD, p.lift, x, p.lifted)
	p.step(build.VPADDQ, p.centre, p.lifted, p.t)
	p.step(build.VPSRLQ, operand.U8(52), p.t, p.exponent)
	p.step(build.VORPD, p.twoTo52, p.exponent, p.exponent)
	p.step(build.VSUBPD, p.bias, p.exponent, p.exponent)
	p.step(build.VANDPD, p.mantissa, p.t, p.t)
	p.step(build.VPADDQ, p.rootHalf, p.t, p.t)
	p.step(build.VSUBPD, p.one, p.t, p.s)
	p.step(build.VADDPD, p.one, p.t, p.t)
	p.step(build.VDIVPD, p.t, p.s, p.s)
	p.step(build.VMULPD, p.s, p.s, p.t)
	p.horner(p.log, p.t, p.u)
	p.step(build.VFMADD231PD, p.s, p.u, p.exponent)

	p.step(build.VMULPD, p.p, p.exponent, p.exponent)
	p.step(build.VMAXPD, p.least, p.exponent, p.exponent)
	p.step(build.VMINPD, p.most, p.exponent, p.exponent)
	p.step(build.VADDPD, p.rounder, p.exponent, p.s)
	p.step(build.VSUBPD, p.rounder, p.s, p.t)
	p.step(build.VSUBPD, p.t, p.exponent, p.t)
	p.horner(p.exp, p.t, p.u)
	p.step(build.VPSLLQ, operand.U8(52), p.s, p.s)
	p.step(build.VPADDQ, p.s, p.u, p.u)

	// lifted - lifted is 0, or NaN where the lift overflowed.
	const notEqual = operand.U8(4)
	p.step(build.VSUBPD, p.lifted, p.lifted, p.t)
	if p.Wide() {
		p.step(build.VCMPPD, notEqual, p.t, x, reg.K1)
		build.VADDPD_Z(p.t[0], p.u[0], reg.K1, x[0])
	} else {
		p.step(build.VCMPPD, notEqual, p.t, x, x)
		p.step(build.VADDPD, p.t, p.u, p.u)
		p.step(build.VANDPD, p.u, x, x)
	}
}
