// Command mds generates the SMACOF kernel of internal/analysis/reduce/mds. It matches its
// Go twin, pullGo, bit for bit.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// laneBytes is the size of one coordinate of a block of eight points.
const laneBytes = 64

func main() { vector.Generate(pullKernel) }

func pullKernel(isa vector.ISA) {
	f := vector.Begin(isa, "pull", "func(own, others, point, points, targets *float64, blocks, dims int)")
	own, others, point := vector.Param("own"), vector.Param("others"), vector.Param("point")
	points, targets, blockBytes := vector.Param("points"), vector.Param("targets"), vector.Param("dims")
	build.SHLQ(operand.U8(6), blockBytes)
	ratios, gap, sum, zero := f.Vectors(laneBytes/f.Bytes), f.Vector(), f.Vector(), f.Vector()
	build.VXORPD(zero, zero, zero)

	// eachGap emits a loop over the dimensions, and in it body for each vector of
	// the block, with the point's coordinate less the block's in gap.
	eachGap := func(label string, body func(ratio reg.VecPhysical, at func(reg.Register) operand.Mem)) {
		offset := build.GP64()
		build.XORQ(offset, offset)
		build.Label(label)
		for part, ratio := range ratios {
			at := func(base reg.Register) operand.Mem {
				return operand.Mem{Base: base, Index: offset, Scale: 1, Disp: part * f.Bytes}
			}
			build.VMOVUPD(at(point), gap)
			build.VSUBPD(at(points), gap, gap)
			body(ratio, at)
		}
		vector.Advance(offset, laneBytes)
		build.CMPQ(offset, blockBytes)
		build.JL(operand.LabelRef(label))
	}
	vector.Repeat("blocks", vector.Param("blocks"), func() {
		vector.Zero(build.VXORPD, ratios...)
		eachGap("squares", func(squares reg.VecPhysical, _ func(reg.Register) operand.Mem) {
			build.VMULPD(gap, gap, gap)
			build.VADDPD(gap, squares, squares)
		})
		const notEqual = 4
		for part, ratio := range ratios {
			build.VSQRTPD(ratio, gap)
			build.VMOVUPD(vector.At(targets, part*f.Bytes), sum)
			if f.Wide() {
				build.VCMPPD(operand.U8(notEqual), zero, ratio, reg.K1)
				build.VDIVPD_Z(gap, sum, reg.K1, ratio)
			} else {
				build.VCMPPD(operand.U8(notEqual), zero, ratio, ratio)
				build.VDIVPD(gap, sum, sum)
				build.VANDPD(sum, ratio, ratio)
			}
		}
		eachGap("pulls", func(ratio reg.VecPhysical, at func(reg.Register) operand.Mem) {
			build.VMULPD(ratio, gap, gap)
			build.VADDPD(at(own), gap, sum)
			build.VMOVUPD(sum, at(own))
			build.VMOVUPD(at(others), sum)
			build.VSUBPD(gap, sum, sum)
			build.VMOVUPD(sum, at(others))
		})
		build.ADDQ(blockBytes, points)
		build.ADDQ(blockBytes, others)
		vector.Advance(targets, laneBytes)
	})
	f.End()
}
