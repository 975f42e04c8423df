package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// A scan is a loop over arrays of n numbers, a vector of float64 at a time.
type scan struct {
	*vector.Function
	at reg.GPVirtual
}

func beginScan(isa vector.ISA, name, signature string) scan {
	return scan{vector.Begin(isa, name, signature), build.GP64()}
}

func (s scan) doubles(array reg.Register) operand.Mem {
	return operand.Mem{Base: array, Index: s.at, Scale: 8}
}

func (s scan) singles(array reg.Register) operand.Mem {
	return operand.Mem{Base: array, Index: s.at, Scale: 4}
}

func (s scan) loop(body func()) {
	n := vector.Param("n")
	build.XORQ(s.at, s.at)
	build.Label("loop")
	body()
	build.ADDQ(operand.U8(s.Bytes/8), s.at)
	build.CMPQ(s.at, n)
	build.JL(operand.LabelRef("loop"))
}

// tagger returns a function that replaces a vector's low bits by its lanes'
// positions. The loop calls it once a round.
func (s scan) tagger() func(v reg.VecPhysical) {
	const maskAt, strideAt = 8 * 8, 8 * 4 // In the table of tags, whose entry i is i.
	tags := vector.Param("tags")
	position, mask, stride := s.Vector(), s.Vector(), s.Vector()
	build.VMOVUPD(vector.At(tags, 0), position)
	build.VBROADCASTSD(vector.At(tags, maskAt), mask)
	build.VBROADCASTSD(vector.At(tags, strideAt), stride)
	if s.Wide() {
		build.VPADDQ(stride, stride, stride)
	}
	return func(v reg.VecPhysical) {
		build.VANDPD(mask, v, v)
		build.VORPD(position, v, v)
		build.VPADDQ(stride, position, position)
	}
}

func addScaledKernel(isa vector.ISA) {
	s := beginScan(isa, "addScaled", "func(sums *float64, row *float32, n int, factor float64)")
	sums, row, factor, term := vector.Param("sums"), vector.Param("row"), s.Broadcast("factor"), s.Vector()
	s.loop(func() {
		build.VCVTPS2PD(s.singles(row), term)
		build.VMULPD(factor, term, term)
		build.VADDPD(s.doubles(sums), term, term)
		build.VMOVUPD(term, s.doubles(sums))
	})
	s.End()
}

func stepKernel(isa vector.ISA) {
	s := beginScan(isa, "step", "func(gradient, rise, fall *float64, rowI, rowJ *float32, n int, length, far float64, tags *uint64) (highest, lowest float64)")
	gradient, rise, fall := vector.Param("gradient"), vector.Param("rise"), vector.Param("fall")
	rowI, rowJ := vector.Param("rowI"), vector.Param("rowJ")
	length, lowest, highest, g, other, tag := s.Broadcast("length"), s.Broadcast("far"), s.Vector(), s.Vector(), s.Vector(), s.tagger()
	build.VXORPD(highest, highest, highest)
	build.VSUBPD(lowest, highest, highest)
	s.loop(func() {
		build.VCVTPS2PD(s.singles(rowJ), g)
		build.VCVTPS2PD(s.singles(rowI), other)
		build.VSUBPD(other, g, g)
		build.VMULPD(length, g, g)
		build.VADDPD(s.doubles(gradient), g, g)
		build.VMOVUPD(g, s.doubles(gradient))
		build.VADDPD(s.doubles(fall), g, other)
		build.VMINPD(other, lowest, lowest)
		build.VSUBPD(s.doubles(rise), g, g)
		tag(g)
		build.VMAXPD(g, highest, highest)
	})
	s.Fold(build.VMAXPD, highest, other, "highest")
	s.Fold(build.VMINPD, lowest, other, "lowest")
	s.End()
}

func partnerKernel(isa vector.ISA) {
	s := beginScan(isa, "partner", "func(gradient, fall, diagonal *float64, rowI *float32, n int, gradientI, diagonalI, flattest float64, tags *uint64) (best float64)")
	gradient, fall, diagonal, rowI := vector.Param("gradient"), vector.Param("fall"), vector.Param("diagonal"), vector.Param("rowI")
	gradientI, diagonalI, flattest := s.Broadcast("gradientI"), s.Broadcast("diagonalI"), s.Broadcast("flattest")
	zero, best, gain, curvature, twice, tag := s.Vector(), s.Vector(), s.Vector(), s.Vector(), s.Vector(), s.tagger()
	build.VXORPD(zero, zero, zero)
	build.VXORPD(best, best, best)
	s.loop(func() {
		build.VSUBPD(s.doubles(gradient), gradientI, gain)
		build.VSUBPD(s.doubles(fall), gain, gain)
		build.VMAXPD(zero, gain, gain)
		build.VMULPD(gain, gain, gain)
		build.VCVTPS2PD(s.singles(rowI), twice)
		build.VADDPD(twice, twice, twice)
		build.VADDPD(s.doubles(diagonal), diagonalI, curvature)
		build.VSUBPD(twice, curvature, curvature)
		build.VMAXPD(flattest, curvature, curvature)
		build.VDIVPD(curvature, gain, gain)
		tag(gain)
		build.VMAXPD(gain, best, best)
	})
	s.Fold(build.VMAXPD, best, gain, "best")
	s.End()
}
