// Command tile generates the float32 and int16 kernels of internal/search/tile.
package main

import (
	"github.com/mmcloughlin/avo/build"

	"whichnorm/tools/internal/vector"
)

// The shape of a tile, as in internal/search/tile.
const (
	side        = 16
	columnBytes = 4 * side
	tileBytes   = side * columnBytes
)

// kernel is a set of terms that share one pass over the columns.
type kernel struct {
	name  string
	terms []term
	rows  [2]int // How many rows fit in the registers at once, for AVX2 and AVX-512.
}

var kernels = []kernel{
	{"Root", []term{root}, [2]int{8, 16}},
	{"One", []term{one}, [2]int{8, 16}},
	{"Two", []term{two}, [2]int{8, 16}},
	{"Four", []term{four}, [2]int{8, 16}},
	{"Ten", []term{ten}, [2]int{8, 16}},
	{"Max", []term{maximum}, [2]int{8, 16}},
	{"Power", []term{power}, [2]int{2, 8}},
	{"Power4", []term{power4}, [2]int{2, 8}},
	{"Power8", []term{power8}, [2]int{2, 8}},
	{"Power12", []term{power12}, [2]int{2, 8}},
	{"TwoPowers", []term{power, power}, [2]int{1, 4}},
	{"Fractions", []term{root, power, power}, [2]int{1, 4}},
	{"FourWholes", []term{one, four, ten, maximum}, [2]int{2, 4}},
	{"FiveWholes", []term{one, two, four, ten, maximum}, [2]int{2, 4}},
}

func main() {
	build.ConstraintExpr("amd64,!purego")
	for i, isa := range vector.ISAs {
		for _, k := range kernels {
			sumKernel(isa, k, k.rows[i], false)
			if len(k.terms) == 1 {
				sumKernel(isa, k, k.rows[i], true)
				sparseKernel(isa, k)
			}
		}
		productKernel(isa)
		roundKernel(isa)
		hitKernel(isa, "laneHits", false)
		hitKernel(isa, "rowHits", true)
		insertKernel(isa)
		prefetchKernel(isa)
	}
	build.Generate()
}
