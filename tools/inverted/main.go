// Command inverted generates the kernels for the common columns of internal/search/inverted.
// Where there is none, the index serves those columns too.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"whichnorm/tools/internal/vector"
)

// blockBytes is the size of one column of a block of sixteen rows.
const blockBytes = 128

func main() { vector.Generate(kernel("Root"), kernel("One"), kernel("Two")) }

func kernel(term string) func(vector.ISA) {
	return func(isa vector.ISA) {
		f := vector.Begin(isa, "common"+term, "func(sums, starts, cells, query *float64, blocks, columns int, abs float64)")
		sums, starts, cells := vector.Param("sums"), vector.Param("starts"), vector.Param("cells")
		totals, value, gap, abs := f.Vectors(blockBytes/f.Bytes), f.Vector(), f.Vector(), f.Broadcast("abs")
		query, columns := vector.Param("query"), vector.Param("columns")
		vector.Repeat("blocks", vector.Param("blocks"), func() {
			f.Load(build.VMOVUPD, starts, totals)
			next := vector.Copy(query)
			vector.Repeat("columns", columns, func() {
				build.VBROADCASTSD(operand.Mem{Base: next}, value)
				for part, total := range totals {
					build.VSUBPD(vector.At(cells, part*f.Bytes), value, gap)
					if term == "Two" {
						build.VMULPD(gap, gap, gap)
					} else {
						build.VANDPD(abs, gap, gap)
					}
					if term == "Root" {
						build.VSQRTPD(gap, gap)
					}
					build.VADDPD(gap, total, total)
				}
				vector.Advance(next, 8)
				vector.Advance(cells, blockBytes)
			})
			f.Store(build.VMOVUPD, sums, totals)
			vector.Advance(starts, blockBytes)
			vector.Advance(sums, blockBytes)
		})
		f.End()
	}
}
