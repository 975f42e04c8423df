// Command lp generates the float64 kernels of internal/search/metric. Each matches its Go
// twin bit for bit.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// strandBytes is the size of the eight partial sums of a pair.
const strandBytes = 64

func main() {
	build.ConstraintExpr("amd64,!purego")
	for _, isa := range vector.ISAs {
		for _, term := range []string{"Root", "One", "Two", "Four", "Ten", "Max", "Power"} {
			strandKernel(isa, term)
		}
		powersKernel(isa)
	}
	build.Generate()
}

// strandKernel writes, for each listed row of data, eight partial sums of its
// terms with the query. Strand s takes the columns s, s+8, s+16 and so on. tail
// points to eight masks, set for the columns after the last full eight.
func strandKernel(isa vector.ISA, term string) {
	f := vector.Begin(isa, "strands"+term, "func(strands, query, data *float64, rows *int32, count, columns int, tail *int64, constants *float64)")
	strands, query, data, rows := vector.Param("strands"), vector.Param("query"), vector.Param("data"), vector.Param("rows")
	rowBytes, tail := vector.Param("columns"), vector.Param("tail")
	build.SHLQ(operand.U8(3), rowBytes)
	fullBytes := vector.Copy(rowBytes)
	build.ANDQ(operand.I8(-strandBytes), fullBytes)
	sums, gap, other := f.Vectors(strandBytes/f.Bytes), f.Vector(), f.Vector()
	if f.Wide() {
		build.VMOVUPD(vector.At(tail, 0), gap)
		build.VPMOVQ2M(gap, reg.K2)
	}
	p := newPower(f, vector.Param("constants"), term == "Power")
	add := func(sum reg.VecPhysical) {
		build.VANDPD(p.abs, gap, gap)
		switch term {
		case "Root":
			build.VSQRTPD(gap, gap)
		case "Two":
			build.VMULPD(gap, gap, gap)
		case "Four":
			build.VMULPD(gap, gap, gap)
			build.VMULPD(gap, gap, gap)
		case "Ten":
			build.VMULPD(gap, gap, other)
			build.VMULPD(other, other, gap)
			build.VMULPD(gap, gap, gap)
			build.VMULPD(other, gap, gap)
		case "Power":
			p.raise(gap)
		case "Max":
			build.VMAXPD(gap, sum, sum)
			return
		}
		build.VADDPD(gap, sum, sum)
	}
	vector.Repeat("rows", vector.Param("count"), func() {
		row, offset := build.GP64(), build.GP64()
		at := func(base reg.Register, part int) operand.Mem {
			return operand.Mem{Base: base, Index: offset, Scale: 1, Disp: part * f.Bytes}
		}
		build.MOVLQSX(vector.At(rows, 0), row)
		build.IMULQ(rowBytes, row)
		build.ADDQ(data, row)
		build.XORQ(offset, offset)
		for _, sum := range sums {
			build.VXORPD(sum, sum, sum)
		}
		build.JMP(operand.LabelRef("test"))
		build.Label("full")
		for i, sum := range sums {
			build.VMOVUPD(at(query, i), gap)
			build.VSUBPD(at(row, i), gap, gap)
			add(sum)
		}
		vector.Advance(offset, strandBytes)
		build.Label("test")
		build.CMPQ(offset, fullBytes)
		build.JL(operand.LabelRef("full"))
		build.CMPQ(offset, rowBytes)
		build.JE(operand.LabelRef("store"))
		for i, sum := range sums {
			if f.Wide() {
				build.VMOVUPD_Z(at(query, i), reg.K2, gap)
				build.VMOVUPD_Z(at(row, i), reg.K2, other)
			} else {
				build.VMOVUPD(vector.At(tail, i*f.Bytes), other)
				build.VMASKMOVPD(at(query, i), other, gap)
				build.VMASKMOVPD(at(row, i), other, other)
			}
			build.VSUBPD(other, gap, gap)
			add(sum)
		}
		build.Label("store")
		for i, sum := range sums {
			build.VMOVUPD(sum, vector.At(strands, i*f.Bytes))
		}
		vector.Advance(strands, strandBytes)
		vector.Advance(rows, 4)
	})
	f.End()
}

// powersKernel raises count runs of eight numbers to a power.
func powersKernel(isa vector.ISA) {
	f := vector.Begin(isa, "powers", "func(dst, src *float64, count int, constants *float64)")
	dst, src, x := vector.Param("dst"), vector.Param("src"), f.Vector()
	p := newPower(f, vector.Param("constants"), true)
	vector.Repeat("runs", vector.Param("count"), func() {
		for offset := 0; offset < strandBytes; offset += f.Bytes {
			build.VMOVUPD(vector.At(src, offset), x)
			p.raise(x)
			build.VMOVUPD(x, vector.At(dst, offset))
		}
		vector.Advance(src, strandBytes)
		vector.Advance(dst, strandBytes)
	})
	f.End()
}
