// Command svm generates the kernels of internal/analysis/classify/svm. Each matches its Go twin bit
// for bit, and so none fuses a product with a sum.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

const (
	panelBytes = 64 * 4 // One column of a panel.
	expTerms   = 8
)

func main() {
	vector.Generate(func(isa vector.ISA) {
		rowKernel(isa, "linearRow", false)
		rowKernel(isa, "radialRow", true)
		addScaledKernel(isa)
		stepKernel(isa)
		partnerKernel(isa)
	})
}

// rowKernel writes the kernel values between x and the points of some panels.
func rowKernel(isa vector.ISA, name string, radial bool) {
	f := vector.Begin(isa, name, "func(dst, panels, x *float32, count, columns int, constants *float32)")
	dst, panels, x := vector.Param("dst"), vector.Param("panels"), vector.Param("x")
	columns, constants := vector.Param("columns"), vector.Param("constants")
	sums := f.Vectors(panelBytes / f.Bytes)
	spare, value, term := f.Vectors(len(sums)/2), f.Vector(), f.Vector()
	constant := func(i int) reg.VecPhysical {
		build.VBROADCASTSS(vector.At(constants, 4*i), value)
		return value
	}
	vector.Repeat("panels", vector.Param("count"), func() {
		vector.Zero(build.VXORPS, sums...)
		cell := vector.Copy(x)
		vector.Repeat("columns", columns, func() {
			build.VBROADCASTSS(vector.At(cell, 0), value)
			for i, sum := range sums {
				if radial {
					build.VSUBPS(vector.At(panels, i*f.Bytes), value, term)
					build.VMULPS(term, term, term)
				} else {
					build.VMULPS(vector.At(panels, i*f.Bytes), value, term)
				}
				build.VADDPS(term, sum, sum)
			}
			vector.Advance(cell, 4)
			vector.Advance(panels, panelBytes)
		})
		for i, sum := range sums {
			if radial {
				const rate, floor, rounder, series = 0, 1, 2, 3
				rounded := spare[i%len(spare)]
				build.VMULPS(constant(rate), sum, sum)
				build.VMAXPS(constant(floor), sum, sum)
				build.VADDPS(constant(rounder), sum, rounded)
				build.VSUBPS(value, rounded, term)
				build.VSUBPS(term, sum, term)
				build.VMOVAPS(constant(series+expTerms-1), sum)
				for power := expTerms - 2; power >= 0; power-- {
					build.VMULPS(term, sum, sum)
					build.VADDPS(constant(series+power), sum, sum)
				}
				build.VPSLLD(operand.U8(23), rounded, rounded)
				build.VPADDD(rounded, sum, sum)
			}
			build.VMOVUPS(sum, vector.At(dst, i*f.Bytes))
		}
		vector.Advance(dst, panelBytes)
	})
	f.End()
}
