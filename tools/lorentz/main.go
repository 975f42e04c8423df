// Command lorentz generates the kernels of internal/analysis/classify/lorentz.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

const gapBytes = 24 // Two squared differences and a tag.

func main() { vector.Generate(labelKernel, squareKernel, markOutsideKernel) }

// labelKernel gives each slope a lane, which keeps its three least keys in order.
func labelKernel(isa vector.ISA) {
	f := vector.Begin(isa, "label", "func(labels *uint64, slopes *float64, lanes int, gaps *float64, count int, masks *uint64)")
	labels, slopes, lanes := vector.Param("labels"), vector.Param("slopes"), vector.Param("lanes")
	gaps, count, masks := vector.Param("gaps"), vector.Param("count"), vector.Param("masks")
	most := f.Registers / 8
	slope, first, second, third := f.Vectors(most), f.Vectors(most), f.Vectors(most), f.Vectors(most)
	u, v, tag, distanceMask, key, larger := f.Vector(), f.Vector(), f.Vector(), f.Vector(), f.Vector(), f.Vector()
	// Keys order alike as integers and as floats, so both kinds of unit share the work.
	least := build.VMINPD
	if f.Wide() {
		least = build.VPMINSQ
	}
	build.VBROADCASTSD(vector.At(masks, 0), distanceMask)
	// As many vectors of slopes at a time as the registers hold, and then two.
	for width := most; width >= 2; width /= 2 {
		block, done := fmt.Sprint("block", width), fmt.Sprint("done", width)
		build.Label(block)
		build.CMPQ(lanes, operand.U8(width*f.Bytes/8))
		build.JL(operand.LabelRef(done))
		for i := range width {
			build.VMOVUPD(vector.At(slopes, i*f.Bytes), slope[i])
			for _, kept := range []reg.VecPhysical{first[i], second[i], third[i]} {
				build.VBROADCASTSD(vector.At(masks, 16), kept)
			}
		}
		gap := vector.Copy(gaps)
		vector.Repeat(fmt.Sprint("rows", width), count, func() {
			build.VBROADCASTSD(vector.At(gap, 0), u)
			build.VBROADCASTSD(vector.At(gap, 8), v)
			build.VBROADCASTSD(vector.At(gap, 16), tag)
			for i := range width {
				const toEven, andThenOr = operand.U8(8), operand.U8(0xea)
				build.VMOVAPD(u, key)
				build.VFMADD231PD(slope[i], v, key)
				if f.Wide() {
					build.VRNDSCALEPD(toEven, key, key)
					build.VPTERNLOGQ(andThenOr, tag, distanceMask, key)
				} else {
					build.VROUNDPD(toEven, key, key)
					build.VANDPD(distanceMask, key, key)
					build.VORPD(tag, key, key)
				}
				build.VMAXPD(key, second[i], larger)
				least(larger, third[i], third[i])
				build.VMAXPD(key, first[i], larger)
				least(larger, second[i], second[i])
				least(key, first[i], first[i])
			}
			vector.Advance(gap, gapBytes)
		})
		classMask := tag
		build.VBROADCASTSD(vector.At(masks, 8), classMask)
		for i := range width {
			for _, kept := range []reg.VecPhysical{first[i], second[i], third[i]} {
				build.VANDPD(classMask, kept, kept)
			}
			if f.Wide() {
				build.VPCMPEQQ(second[i], third[i], reg.K1)
				build.VMOVAPD(second[i], reg.K1, first[i])
			} else {
				build.VPCMPEQQ(second[i], third[i], key)
				build.VBLENDVPD(key, second[i], first[i], first[i])
			}
			build.VMOVUPD(first[i], vector.At(labels, i*f.Bytes))
		}
		vector.Advance(labels, width*f.Bytes)
		vector.Advance(slopes, width*f.Bytes)
		build.SUBQ(operand.U8(width*f.Bytes/8), lanes)
		build.JMP(operand.LabelRef(block))
		build.Label(done)
	}
	f.End()
}

// squareKernel writes the squared gaps from a centre, eight at a time, as float32.
func squareKernel(isa vector.ISA) {
	f := vector.Begin(isa, "square", "func(squares *float32, column *float64, eights int, centre float64)")
	squares, column, eights := vector.Param("squares"), vector.Param("column"), vector.Param("eights")
	centre, gap := f.Vector(), f.Vector()
	narrow := gap.AsX()
	narrowInto := build.VCVTPD2PSY
	if f.Wide() {
		narrow, narrowInto = gap.AsY(), build.VCVTPD2PS
	}
	build.VBROADCASTSD(operand.NewParamAddr("centre", 24), centre)
	vector.Repeat("rows", eights, func() {
		for at := 0; at < 64; at += f.Bytes {
			build.VSUBPD(vector.At(column, at), centre, gap)
			narrowInto(gap, narrow)
			build.VMULPS(narrow, narrow, narrow)
			build.VMOVUPS(narrow, vector.At(squares, at/2))
		}
		vector.Advance(column, 64)
		vector.Advance(squares, 32)
	})
	f.End()
}

// markOutsideKernel sets a bit for each row that is outside a window, sixteen at a time.
func markOutsideKernel(isa vector.ISA) {
	f := vector.Begin(isa, "markOutside", "func(outside *uint64, us, vs *float32, sixteens int, window *float32)")
	outside, us, vs := vector.Param("outside"), vector.Param("us"), vector.Param("vs")
	sixteens, window := vector.Param("sixteens"), vector.Param("window")
	slope, floor, ceiling, sum := f.Vectors(2), f.Vectors(2), f.Vectors(2), f.Vectors(2)
	for end := range 2 {
		for i, field := range []reg.VecPhysical{slope[end], floor[end], ceiling[end]} {
			build.VBROADCASTSS(vector.At(window, 4*(3*end+i)), field)
		}
	}
	above, below, both := f.Vector(), f.Vector(), f.Vector()
	vector.Repeat("rows", sixteens, func() {
		const less, greater = operand.U8(0x11), operand.U8(0x1e)
		for at := 0; at < 64; at += f.Bytes {
			for end := range 2 {
				build.VMOVUPS(vector.At(us, at), sum[end])
				build.VFMADD231PS(vector.At(vs, at), slope[end], sum[end])
			}
			if f.Wide() {
				build.VCMPPS(greater, ceiling[0], sum[0], reg.K1)
				build.VCMPPS(greater, ceiling[1], sum[1], reg.K1, reg.K1)
				build.VCMPPS(less, floor[0], sum[0], reg.K2)
				build.VCMPPS(less, floor[1], sum[1], reg.K2, reg.K2)
				build.KORW(reg.K1, reg.K2, reg.K1)
				build.KMOVW(reg.K1, vector.At(outside, 0))
				continue
			}
			build.VCMPPS(greater, ceiling[0], sum[0], above)
			build.VCMPPS(greater, ceiling[1], sum[1], both)
			build.VANDPS(both, above, above)
			build.VCMPPS(less, floor[0], sum[0], below)
			build.VCMPPS(less, floor[1], sum[1], both)
			build.VANDPS(both, below, below)
			build.VORPS(above, below, both)
			eight := build.GP32()
			build.VMOVMSKPS(both, eight)
			build.MOVB(eight.As8(), vector.At(outside, at/f.Bytes))
		}
		vector.Advance(outside, 2)
		vector.Advance(us, 64)
		vector.Advance(vs, 64)
	})
	f.End()
}
