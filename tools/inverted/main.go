// Command inverted generates the kernels for the common columns of internal/search/inverted.
// Where there is none, the index serves those columns too.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// blockBytes is the size of one column of a block of 32 rows.
const blockBytes = 128

func main() { vector.Generate(kernel("Root"), kernel("One"), kernel("Two")) }

func kernel(term string) func(vector.ISA) {
	return func(isa vector.ISA) {
		f := vector.Begin(isa, "common"+term, "func(sums, starts *float64, cells, query *float32, blocks, columns int, abs float64)")
		sums, starts, cells := vector.Param("sums"), vector.Param("starts"), vector.Param("cells")
		totals, value, gap, abs := f.Vectors(blockBytes/f.Bytes), f.Vector(), f.Vector(), f.Broadcast("abs")
		query, columns := vector.Param("query"), vector.Param("columns")
		vector.Repeat("blocks", vector.Param("blocks"), func() {
			vector.Zero(build.VXORPS, totals...)
			next := vector.Copy(query)
			vector.Repeat("columns", columns, func() {
				build.VBROADCASTSS(operand.Mem{Base: next}, value)
				for part, total := range totals {
					build.VSUBPS(vector.At(cells, part*f.Bytes), value, gap)
					if term == "Two" {
						build.VFMADD231PS(gap, gap, total)
						continue
					}
					build.VANDPS(abs, gap, gap)
					if term == "Root" {
						build.VSQRTPS(gap, gap)
					}
					build.VADDPS(gap, total, total)
				}
				vector.Advance(next, 4)
				vector.Advance(cells, blockBytes)
			})
			for _, total := range totals {
				f.Widen(total, gap)
				for _, half := range []reg.VecPhysical{total, gap} {
					build.VADDPD(vector.At(starts, 0), half, half)
					build.VMOVUPD(half, vector.At(sums, 0))
					vector.Advance(starts, f.Bytes)
					vector.Advance(sums, f.Bytes)
				}
			}
		})
		f.End()
	}
}
