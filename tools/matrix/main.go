// Command matrix generates the kernels of internal/numeric/matrix, for passes over whole tables.
package main

import (
	"github.com/mmcloughlin/avo/build"

	"whichnorm/tools/internal/vector"
)

func main() {
	vector.Generate(func(isa vector.ISA) {
		if !isa.Wide() { // They wait for memory, so wider registers would gain nothing.
			widenKernel(isa, "widenFloats", "float32", 4)
			widenKernel(isa, "widenBytes", "uint8", 1)
			encloseKernel(isa)
		}
	})
}

// widenKernel converts sixteen cells to float64 at a time.
func widenKernel(isa vector.ISA, name, cell string, size int) {
	f := vector.Begin(isa, name, "func(to *float64, from *"+cell+", sixteens int)")
	to, from, v := vector.Param("to"), vector.Param("from"), f.Vector()
	vector.Repeat("cells", vector.Param("sixteens"), func() {
		build.PREFETCHT0(vector.At(from, 2048))
		for i := range 4 {
			if size == 1 {
				build.VPMOVZXBD(vector.At(from, 4*i), v.AsX())
				build.VCVTDQ2PD(v.AsX(), v)
			} else {
				build.VCVTPS2PD(vector.At(from, 16*i), v)
			}
			build.VMOVUPD(v, vector.At(to, 32*i))
		}
		vector.Advance(from, 16*size)
		vector.Advance(to, 128)
	})
	f.End()
}

// encloseKernel moves each pair of bounds out to its cell, four at a time. A NaN moves neither.
func encloseKernel(isa vector.ISA) {
	f := vector.Begin(isa, "enclose", "func(low, high, cells *float64, fours int)")
	low, high, cells, cell, bound := vector.Param("low"), vector.Param("high"), vector.Param("cells"), f.Vector(), f.Vector()
	vector.Repeat("cells", vector.Param("fours"), func() {
		build.VMOVUPD(vector.At(cells, 0), cell)
		build.VMINPD(vector.At(low, 0), cell, bound)
		build.VMOVUPD(bound, vector.At(low, 0))
		build.VMAXPD(vector.At(high, 0), cell, bound)
		build.VMOVUPD(bound, vector.At(high, 0))
		vector.Advance(low, f.Bytes)
		vector.Advance(high, f.Bytes)
		vector.Advance(cells, f.Bytes)
	})
	f.End()
}
