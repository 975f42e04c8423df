// Command tile generates the float32 and int16 kernels of internal/search/tile.
package main

import (
	"whichnorm/tools/internal/term"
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
	terms []term.Kind
	rows  [2]int // How many rows fit in the registers at once, for AVX2 and AVX-512.
}

var kernels = []kernel{
	{"Root", []term.Kind{term.Root}, [2]int{8, 16}},
	{"One", []term.Kind{term.One}, [2]int{8, 16}},
	{"Two", []term.Kind{term.Two}, [2]int{8, 16}},
	{"Four", []term.Kind{term.Four}, [2]int{8, 16}},
	{"Ten", []term.Kind{term.Ten}, [2]int{8, 16}},
	{"Max", []term.Kind{term.Max}, [2]int{8, 16}},
	{"Power", []term.Kind{term.Power}, [2]int{2, 8}},
	{"Power4", []term.Kind{power4}, [2]int{2, 8}},
	{"Power8", []term.Kind{power8}, [2]int{2, 8}},
	{"Power12", []term.Kind{power12}, [2]int{2, 8}},
	{"TwoPowers", []term.Kind{term.Power, term.Power}, [2]int{1, 4}},
	{"Fractions", []term.Kind{term.Root, term.Power, term.Power}, [2]int{1, 4}},
	{"FourWholes", []term.Kind{term.One, term.Four, term.Ten, term.Max}, [2]int{2, 4}},
	{"FiveWholes", []term.Kind{term.One, term.Two, term.Four, term.Ten, term.Max}, [2]int{2, 4}},
}

func main() {
	vector.Generate(func(isa vector.ISA) {
		for _, k := range kernels {
			rows := k.rows[isa.Bytes/64]
			sumKernel(isa, k, rows, false)
			if len(k.terms) == 1 {
				sumKernel(isa, k, rows, true)
				sparseKernel(isa, k)
			}
		}
		productKernel(isa)
		roundKernel(isa)
		hitKernel(isa, "laneHits", false)
		hitKernel(isa, "rowHits", true)
		insertKernel(isa)
		prefetchKernel(isa)
	})
}
