package main

import (
	"github.com/mmcloughlin/avo/build"

	"whichnorm/tools/internal/vector"
)

// sharesKernel divides each value of a tile by the sum of its lane's and its row's numbers.
func sharesKernel(isa vector.ISA) {
	f := vector.Begin(isa, "shares", "func(shares, values *int32, laneSums, rowSums *float32)")
	shares, values, laneSums, rowSums := vector.Param("shares"), vector.Param("values"), vector.Param("laneSums"), vector.Param("rowSums")
	rowSum, divisor, value := f.Vector(), f.Vector(), f.Vector()
	for row := range side {
		build.VBROADCASTSS(vector.At(rowSums, 4*row), rowSum)
		for offset := 0; offset < columnBytes; offset += f.Bytes {
			build.VADDPS(vector.At(laneSums, offset), rowSum, divisor)
			build.VMOVUPS(vector.At(values, row*columnBytes+offset), value)
			build.VDIVPS(divisor, value, value)
			build.VMOVUPS(value, vector.At(shares, row*columnBytes+offset))
		}
	}
	f.End()
}
