package main

import (
	"fmt"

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
	lifted, exponent, s, t, u reg.VecPhysical
	skips                     int // Numbers the labels.

	// The constants, in the order of internal/search/metric's powerConstants.
	abs, p, lift, centre, mantissa, rootHalf, twoTo52, bias, one, least, most, rounder operand.Op
	log, exp                                                                           []operand.Op
}

// newPower loads the constants: all of them, or only abs if raise will not be called.
func newPower(f *vector.Function, constants reg.Register, raises bool) *power {
	p := &power{Function: f, lifted: f.Vector(), exponent: f.Vector(), s: f.Vector(), t: f.Vector(), u: f.Vector()}
	loaded := 0
	next := func() operand.Op {
		loaded++
		return f.Constant(vector.At(constants, (loaded-1)*partialBytes))
	}
	p.abs = next()
	if !raises {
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

func horner(coefficients []operand.Op, x, sum reg.VecPhysical) {
	build.VMOVUPD(coefficients[len(coefficients)-1], sum)
	for i := len(coefficients) - 2; i >= 0; i-- {
		build.VFMADD213PD(coefficients[i], x, sum)
	}
}

// raiseUnlessZeros is raise, but passes over a vector of zeros, as most gaps between
// one-hot rows are. NEON has no quick test for that.
func (p *power) raiseUnlessZeros(x reg.VecPhysical) {
	if p.NEON() {
		p.raise(x)
		return
	}
	if p.Wide() {
		build.VPTESTMQ(x, x, reg.K1)
		build.KORTESTW(reg.K1, reg.K1)
	} else {
		build.VPTEST(x, x)
	}
	p.skips++
	skip := fmt.Sprint("skip", p.skips)
	build.JE(operand.LabelRef(skip))
	p.raise(x)
	build.Label(skip)
}

// raise replaces x by x^p.
func (p *power) raise(x reg.VecPhysical) {
	build.VMULPD(p.lift, x, p.lifted)
	build.VPADDQ(p.centre, p.lifted, p.t)
	build.VPSRLQ(operand.U8(52), p.t, p.exponent)
	build.VORPD(p.twoTo52, p.exponent, p.exponent)
	build.VSUBPD(p.bias, p.exponent, p.exponent)
	build.VANDPD(p.mantissa, p.t, p.t)
	build.VPADDQ(p.rootHalf, p.t, p.t)
	build.VSUBPD(p.one, p.t, p.s)
	build.VADDPD(p.one, p.t, p.t)
	build.VDIVPD(p.t, p.s, p.s)
	build.VMULPD(p.s, p.s, p.t)
	horner(p.log, p.t, p.u)
	build.VFMADD231PD(p.s, p.u, p.exponent)

	build.VMULPD(p.p, p.exponent, p.exponent)
	build.VMAXPD(p.least, p.exponent, p.exponent)
	build.VMINPD(p.most, p.exponent, p.exponent)
	build.VADDPD(p.rounder, p.exponent, p.s)
	build.VSUBPD(p.rounder, p.s, p.t)
	build.VSUBPD(p.t, p.exponent, p.t)
	horner(p.exp, p.t, p.u)
	build.VPSLLQ(operand.U8(52), p.s, p.s)
	build.VPADDQ(p.s, p.u, p.u)

	// lifted - lifted is 0, or NaN where the lift overflowed.
	const notEqual = operand.U8(4)
	build.VSUBPD(p.lifted, p.lifted, p.t)
	if p.Wide() {
		build.VCMPPD(notEqual, p.t, x, reg.K1)
		build.VADDPD_Z(p.t, p.u, reg.K1, x)
	} else {
		build.VCMPPD(notEqual, p.t, x, x)
		build.VADDPD(p.t, p.u, p.u)
		build.VANDPD(p.u, x, x)
	}
}
