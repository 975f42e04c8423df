package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// boundsKernel returns the least and the greatest of some rows of sums.
func boundsKernel(isa vector.ISA) {
	f := vector.Begin(isa, "bounds", "func(sums *float64, rows int) (least, greatest float64)")
	sums, x := vector.Param("sums"), f.Vector()
	picks := []func(...operand.Op){build.VMINPD, build.VMAXPD}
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
		if f.Wide() {
			build.VEXTRACTF64X4(operand.U8(1), bound, x.AsY())
			pick(x.AsY(), bound.AsY(), bound.AsY())
		}
		build.VEXTRACTF128(operand.U8(1), bound.AsY(), x.AsX())
		pick(x.AsX(), bound.AsX(), bound.AsX())
		build.VPERMILPD(operand.U8(1), bound.AsX(), x.AsX())
		pick(x.AsX(), bound.AsX(), bound.AsX())
		result, _ := build.ReturnIndex(side).Resolve() // The signature has both results.
		build.VMOVSD(bound.AsX(), result.Addr)
	}
	f.End()
}

// momentsKernel turns each sum times a factor into a distance, by a whole power
// and some square roots, and adds it and its square to the totals of its lane.
func momentsKernel(isa vector.ISA, name string, power uint, squareRoots int) {
	f := vector.Begin(isa, "moments"+name, "func(totals, sums *float64, rows int, factor float64)")
	totals, sums, factor, base, x := vector.Param("totals"), vector.Param("sums"), f.Vector(), f.Vector(), f.Vector()
	parts := 8 * lanes / f.Bytes
	moments := f.Vectors(2 * parts)
	argument, _ := build.Param("factor").Resolve() // The signature has it.
	build.VBROADCASTSD(argument.Addr, factor)
	for i, moment := range moments {
		build.VMOVUPD(vector.At(totals, i*f.Bytes), moment)
	}
	vector.Repeat("rows", vector.Param("rows"), func() {
		for i := range parts {
			build.VMULPD(vector.At(sums, i*f.Bytes), factor, base)
			build.VMOVAPD(base, x)
			for bit := bits.Len(power) - 2; bit >= 0; bit-- {
				build.VMULPD(x, x, x)
				if power>>bit&1 == 1 {
					build.VMULPD(base, x, x)
				}
			}
			for range squareRoots {
				build.VSQRTPD(x, x)
			}
			build.VADDPD(x, moments[i], moments[i])
			build.VMULPD(x, x, x)
			build.VADDPD(x, moments[parts+i], moments[parts+i])
		}
		vector.Advance(sums, 8*lanes)
	})
	for i, moment := range moments {
		build.VMOVUPD(moment, vector.At(totals, i*f.Bytes))
	}
	f.End()
}
