// Command lp generates the float64 kernels of internal/search/metric. Each matches its Go
// twin bit for bit.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/neon"
	"whichnorm/tools/internal/term"
	"whichnorm/tools/internal/vector"
)

// partialBytes is the size of the eight partial sums of a pair.
const partialBytes = 64

// whole is the term of the other whole exponents.
const whole = term.Power + 1

func main() {
	vector.Generate(func(isa vector.ISA) {
		for kind := range term.Power + 1 {
			partialsKernel(isa, kind)
		}
		if !isa.NEON() {
			partialsKernel(isa, whole)
		}
		powersKernel(isa)
	})
}

// partialsKernel writes, for each listed row of data, eight partial sums of its
// terms with the query. Sum s takes the columns s, s+8, s+16 and so on. tail
// points to eight masks, set for the columns after the last full eight.
func partialsKernel(isa vector.ISA, kind term.Kind) {
	name := "Whole"
	if kind != whole {
		name = kind.String()
	}
	f := vector.Begin(isa, "partials"+name, "func(partials, query, data *float64, rows *int32, count, columns int, tail *int64, constants *float64)")
	partials, query, data, rows := vector.Param("partials"), vector.Param("query"), vector.Param("data"), vector.Param("rows")
	rowBytes, tail := vector.Param("columns"), vector.Param("tail")
	build.SHLQ(operand.U8(3), rowBytes)
	fullBytes := vector.Copy(rowBytes)
	build.ANDQ(operand.I8(-partialBytes), fullBytes)
	sums, gap, other := f.Vectors(partialBytes/f.Bytes), f.Vector(), f.Vector()
	if f.Wide() {
		build.VMOVUPD(vector.At(tail, 0), gap)
		build.VPMOVQ2M(gap, reg.K2)
	}
	gaps, raised := chains{gap}, 0
	if kind >= term.Power {
		if f.Name == "AVX2" {
			gaps = append(gaps, other)
		}
		raised = len(gaps)
	}
	p := newPower(f, vector.Param("constants"), raised)
	subtract := func(cells operand.Op, gap reg.VecPhysical) {
		if f.NEON() {
			neon.Gap64.Emit(cells, gap, gap)
		} else {
			build.VSUBPD(cells, gap, gap)
			build.VANDPD(p.abs, gap, gap)
		}
	}
	// add takes the first of gaps, one for each sum. Only powers come more than one at a time.
	add := func(sums ...reg.VecPhysical) {
		switch kind {
		case term.Root:
			build.VSQRTPD(gap, gap)
		case term.Two:
			build.VMULPD(gap, gap, gap)
		case term.Four:
			build.VMULPD(gap, gap, gap)
			build.VMULPD(gap, gap, gap)
		case term.Ten:
			build.VMULPD(gap, gap, other)
			build.VMULPD(other, other, gap)
			build.VMULPD(gap, gap, gap)
			build.VMULPD(other, gap, gap)
		case term.Power:
			p.raiseUnlessZeros(gaps[:len(sums)])
		case whole:
			exponent := build.GP64()
			build.VCVTTSD2SIQ(vector.At(vector.Param("constants"), partialBytes), exponent)
			p.raiseWhole(gaps[:len(sums)], exponent)
		case term.Max:
			build.VMAXPD(gap, sums[0], sums[0])
			return
		}
		for i, sum := range sums {
			build.VADDPD(gaps[i], sum, sum)
		}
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
		vector.Zero(build.VXORPD, sums...)
		build.JMP(operand.LabelRef("test"))
		build.Label("full")
		for first := 0; first < len(sums); first += len(gaps) {
			for i, gap := range gaps {
				build.VMOVUPD(at(query, first+i), gap)
				subtract(at(row, first+i), gap)
			}
			add(sums[first:][:len(gaps)]...)
		}
		vector.Advance(offset, partialBytes)
		build.Label("test")
		build.CMPQ(offset, fullBytes)
		build.JL(operand.LabelRef("full"))
		build.CMPQ(offset, rowBytes)
		build.JE(operand.LabelRef("store"))
		for i, sum := range sums {
			switch {
			case f.Wide():
				build.VMOVUPD_Z(at(query, i), reg.K2, gap)
				build.VMOVUPD_Z(at(row, i), reg.K2, other)
			case f.NEON(): // It has no masked loads, so it takes no column, one or two.
				left, loaded := vector.Copy(rowBytes), fmt.Sprint("loaded", i)
				build.SUBQ(offset, left)
				for cell, load := range []vector.Instruction{build.VMOVSD, build.VMOVUPD} {
					build.CMPQ(left, operand.U8(i*f.Bytes+8*cell))
					build.JLE(operand.LabelRef([]string{"store", loaded}[cell]))
					load(at(query, i), gap)
					load(at(row, i), other)
				}
				build.Label(loaded)
			default:
				build.VMOVUPD(vector.At(tail, i*f.Bytes), other)
				build.VMASKMOVPD(at(query, i), other, gap)
				build.VMASKMOVPD(at(row, i), other, other)
			}
			subtract(other, gap)
			add(sum)
		}
		build.Label("store")
		f.Store(build.VMOVUPD, partials, sums)
		vector.Advance(partials, partialBytes)
		vector.Advance(rows, 4)
	})
	f.End()
}

// powersKernel raises count runs of eight numbers to a power.
func powersKernel(isa vector.ISA) {
	f := vector.Begin(isa, "powers", "func(dst, src *float64, count int, constants *float64)")
	dst, src, x := vector.Param("dst"), vector.Param("src"), f.Vector()
	p := newPower(f, vector.Param("constants"), 1)
	vector.Repeat("runs", vector.Param("count"), func() {
		for offset := 0; offset < partialBytes; offset += f.Bytes {
			build.VMOVUPD(vector.At(src, offset), x)
			p.raise(chains{x})
			build.VMOVUPD(x, vector.At(dst, offset))
		}
		vector.Advance(src, partialBytes)
		vector.Advance(dst, partialBytes)
	})
	f.End()
}
