// Command lorentz generates the kernel of internal/lorentz, which matches its Go
// twin exactly.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

const gapBytes = 24 // Two squared differences and a tag.

func main() {
	build.ConstraintExpr("amd64,!purego")
	for _, isa := range vector.ISAs {
		labelKernel(isa)
	}
	build.Generate()
}

// labelKernel gives each slope a lane, which keeps its three least keys in order.
func labelKernel(isa vector.ISA) {
	f := vector.Begin(isa, "label", "func(labels *uint64, slopes *float64, lanes int, gaps *float64, count int, masks *uint64)")
	labels, slopes, lanes := vector.Param("labels"), vector.Param("slopes"), vector.Param("lanes")
	gaps, count, masks := vector.Param("gaps"), vector.Param("count"), vector.Param("masks")
	width := f.Registers / 8
	slope, first, second, third := f.Vectors(width), f.Vectors(width), f.Vectors(width), f.Vectors(width)
	u, v, tag, distanceMask, key, larger := f.Vector(), f.Vector(), f.Vector(), f.Vector(), f.Vector(), f.Vector()
	// Keys order alike as integers and as floats, so both kinds of unit share the work.
	least := build.VMINPD
	if f.Wide() {
		least = build.VPMINSQ
	}
	build.VBROADCASTSD(vector.At(masks, 0), distanceMask)
	build.Label("block")
	for i := range width {
		build.VMOVUPD(vector.At(slopes, i*f.Bytes), slope[i])
		for _, kept := range []reg.VecPhysical{first[i], second[i], third[i]} {
			build.VBROADCASTSD(vector.At(masks, 16), kept)
		}
	}
	gap := vector.Copy(gaps)
	vector.Repeat("rows", count, func() {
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
	build.JG(operand.LabelRef("block"))
	f.End()
}
