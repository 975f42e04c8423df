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
	rows  [3]int // How many rows fit in the registers at once, for NEON, AVX2 and AVX-512.
}

var kernels = []kernel{
	{"Root", []term.Kind{term.Root}, [3]int{2, 8, 16}},
	{"One", []term.Kind{term.One}, [3]int{4, 8, 16}},
	{"Two", []term.Kind{term.Two}, [3]int{4, 8, 16}},
	{"Four", []term.Kind{term.Four}, [3]int{4, 8, 16}},
	{"Ten", []term.Kind{term.Ten}, [3]int{4, 8, 16}},
	{"Max", []term.Kind{term.Max}, [3]int{4, 8, 16}},
	{"Power", []term.Kind{term.Power}, [3]int{4, 4, 8}},
	{"Power4", []term.Kind{power4}, [3]int{4, 4, 8}},
	{"Power8", []term.Kind{power8}, [3]int{4, 4, 8}},
	{"Power12", []term.Kind{power12}, [3]int{4, 4, 8}},
	{"Tangent", []term.Kind{tangent}, [3]int{4, 8, 16}},
	{"RootAndTangent", []term.Kind{term.Root, tangent}, [3]int{4, 4, 8}},
	{"TwoTangents", []term.Kind{tangent, tangent}, [3]int{4, 4, 8}},
	{"RootAndTangents", []term.Kind{term.Root, tangent, tangent}, [3]int{4, 2, 4}},
	{"TwoPowers", []term.Kind{term.Power, term.Power}, [3]int{2, 2, 4}},
	{"Fractions", []term.Kind{term.Root, term.Power, tangent}, [3]int{2, 2, 4}},
	{"FourWholes", []term.Kind{term.One, term.Four, term.Ten, term.Max}, [3]int{1, 2, 4}},
	{"FiveWholes", []term.Kind{term.One, term.Two, term.Four, term.Ten, term.Max}, [3]int{1, 2, 4}},
}

func main() {
	vector.Generate(func(isa vector.ISA) {
		for _, k := range kernels {
			rows := k.rows[isa.Bytes/32]
			sumKernel(isa, k, rows, false)
			if len(k.terms) == 1 {
				sumKernel(isa, k, rows, true)
				sparseKernel(isa, k)
			}
		}
		productKernel(isa)
		roundKernel(isa)
		sharesKernel(isa)
		hitKernel(isa, "laneHits", false)
		hitKernel(isa, "rowHits", true)
		if !isa.NEON() { // With two entries to a register, it would take more instructions than its twin.
			insertKernel(isa)
		}
		prefetchKernel(isa)
	})
}
