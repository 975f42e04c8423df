package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// The lengths of the two series, and the bytes of each constant.
const logTerms, expTerms, constantBytes = 4, 7, 64

// A chain holds the registers of one turn.
type chain struct{ e, s, t, u reg.VecPhysical }

func raise(isa vector.ISA) {
	f := vector.Begin(isa, "raise", "func(terms *float32, a, b *float64, columns int, constants *float32)")
	terms, a, b, table := vector.Param("terms"), vector.Param("a"), vector.Param("b"), vector.Param("constants")
	var chains [turns]chain
	for i := range chains {
		chains[i] = chain{f.Vector(), f.Vector(), f.Vector(), f.Vector()}
	}
	loaded := 0
	next := func() operand.Op {
		loaded++
		return f.Constant(vector.At(table, (loaded-1)*constantBytes))
	}
	abs, centre, mantissa, rootHalf, bias, steep, cliff := next(), next(), next(), next(), next(), next(), next()
	one, p, least, most, rounder := next(), next(), next(), next(), next()
	var log, exp []operand.Op
	for range logTerms {
		log = append(log, next())
	}
	for range expTerms {
		exp = append(exp, next())
	}
	// The turns go step by step together, which hides each step's latency.
	each := func(step func(c chain)) {
		for _, c := range chains {
			step(c)
		}
	}
	horner := func(coefficients []operand.Op) {
		each(func(c chain) { build.VMOVUPS(coefficients[len(coefficients)-1], c.u) })
		for i := len(coefficients) - 2; i >= 0; i-- {
			each(func(c chain) { build.VFMADD213PS(coefficients[i], c.t, c.u) })
		}
	}
	vector.Repeat("column", vector.Param("columns"), func() {
		for turn, c := range chains {
			for half, gap := range []reg.VecPhysical{c.t, c.u} {
				build.VMOVUPD(vector.At(a, half*isa.Bytes), gap)
				build.VSUBPD(vector.At(b, half*isa.Bytes+8*turn), gap, gap)
			}
			narrow(isa, c.t, c.u)
		}
		each(func(c chain) {
			build.VANDPS(abs, c.t, c.t)
			build.VPADDD(centre, c.t, c.t)
			build.VPSRLD(operand.U8(23), c.t, c.e)
			build.VANDPS(mantissa, c.t, c.t)
			build.VPADDD(rootHalf, c.t, c.t)
			build.VSUBPS(one, c.t, c.s)
			build.VADDPS(one, c.t, c.t)
			build.VDIVPS(c.t, c.s, c.s)
		})
		each(func(c chain) {
			build.VPSUBD(bias, c.e, c.e)
			build.VCVTDQ2PS(c.e, c.e)
			build.VADDPS(cliff, c.e, c.u)
			build.VMULPS(steep, c.u, c.u)
			build.VMINPS(c.u, c.e, c.e)
			build.VMULPS(c.s, c.s, c.t)
		})
		horner(log)
		each(func(c chain) { build.VFMADD231PS(c.s, c.u, c.e) })
		each(func(c chain) { build.VMULPS(p, c.e, c.e) })
		each(func(c chain) { build.VMAXPS(least, c.e, c.e); build.VMINPS(most, c.e, c.e) })
		each(func(c chain) { build.VADDPS(rounder, c.e, c.s) })
		each(func(c chain) { build.VSUBPS(rounder, c.s, c.t); build.VSUBPS(c.t, c.e, c.t) })
		horner(exp)
		for turn, c := range chains {
			build.VPSLLD(operand.U8(23), c.s, c.s)
			build.VPADDD(c.s, c.u, c.u)
			build.VMOVUPS(c.u, vector.At(terms, turn*isa.Bytes))
		}
		vector.Advance(terms, turns*isa.Bytes)
		vector.Advance(a, 4*isa.Bytes)
		vector.Advance(b, 4*isa.Bytes)
	})
	f.End()
}

// narrow rounds two vectors of float64 to float32, and joins them in low.
func narrow(isa vector.ISA, low, high reg.VecPhysical) {
	if isa.Wide() {
		build.VCVTPD2PS(low, low.AsY())
		build.VCVTPD2PS(high, high.AsY())
		build.VINSERTF64X4(operand.U8(1), high.AsY(), low, low)
		return
	}
	build.VCVTPD2PSY(low, low.AsX())
	build.VCVTPD2PSY(high, high.AsX())
	build.VINSERTF128(operand.U8(1), high.AsX(), low, low)
}
