// Command sweep generates the kernels of the feature bootstrap. Their
// specifications are the twins in internal/analysis/stylometry/sweep.
package main

import (
	"github.com/mmcloughlin/avo/build"

	"whichnorm/tools/internal/vector"
)

// turns is the number of vectors of pairs in a tile.
const turns = 4

func main() {
	build.ConstraintExpr("amd64,!purego")
	for _, isa := range vector.ISAs {
		raise(isa)
		fold(isa)
	}
	build.Generate()
}
