// Command skinny generates the kernel of internal/numeric/linalg/skinny. It matches its Go
// twin, addTileGo, bit for bit.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// A tile has 8 rows of 16 cells.
const (
	tileRows = 8
	rowBytes = 128
)

func main() { vector.Generate(tileKernel) }

// tileKernel works on parts of the tile that fill half of the registers: all of it
// for AVX-512, and quarters for AVX2.
func tileKernel(isa vector.ISA) {
	f := vector.Begin(isa, "addTile", "func(c *float64, a *float64, aRow int, b *float64, bStep, depth int, ahead *float64)")
	c, aRow, bStep := vector.Param("c"), vector.Param("aRow"), vector.Param("bStep")
	for _, stride := range []reg.Register{aRow, bStep} {
		build.SHLQ(operand.U8(3), stride)
	}
	sums, right, left := f.Vectors(f.Registers/2), f.Vectors(2), f.Vector()
	rows := len(sums) / 2
	for top := 0; top < tileRows; top += rows {
		for offset := 0; offset < rowBytes; offset += 2 * f.Bytes {
			cell := func(i int) operand.Mem { return vector.At(c, (top+i/2)*rowBytes+offset+i%2*f.Bytes) }
			for i, sum := range sums {
				build.VMOVUPD(cell(i), sum)
			}
			// Each pointer into a serves three rows.
			var a []reg.Register
			for row := top; row < top+rows; row += 3 {
				pointer := build.GP64()
				build.IMUL3Q(operand.U8(row), aRow, pointer)
				build.ADDQ(vector.Param("a"), pointer)
				a = append(a, pointer)
			}
			b, ahead := vector.Param("b"), vector.Param("ahead")
			vector.Repeat(fmt.Sprintf("terms%d_%d", top, offset), vector.Param("depth"), func() {
				for i, v := range right {
					build.VMOVUPD(vector.At(b, offset+i*f.Bytes), v)
				}
				for row := range rows {
					at := vector.At(a[row/3], 0)
					if row%3 > 0 {
						at.Index, at.Scale = aRow, uint8(row%3)
					}
					build.VBROADCASTSD(at, left)
					build.VFMADD231PD(right[0], left, sums[2*row])
					build.VFMADD231PD(right[1], left, sums[2*row+1])
				}
				for _, pointer := range a {
					vector.Advance(pointer, 8)
				}
				build.ADDQ(bStep, b)
				build.PREFETCHT0(vector.At(ahead, 0))
				vector.Advance(ahead, 64)
			})
			for i, sum := range sums {
				build.VMOVUPD(sum, cell(i))
			}
		}
	}
	f.End()
}
