// Command concentration generates the kernels of internal/analysis/concentration. Each
// matches its Go twin bit for bit, so none fuses a multiplication with an addition.
package main

import "whichnorm/tools/internal/vector"

// The shapes of internal/analysis/concentration: a run is the pairs of 16 lanes and 4 rows.
const (
	lanes   = 16
	runRows = 4
	run     = lanes * runRows
)

func main() {
	vector.Generate(func(isa vector.ISA) {
		gapsKernel(isa)
		for kind := range steep {
			termsKernel(isa, kind.String(), kind)
		}
		termsKernel(isa, "Steep", steep)
		boundsKernel(isa)
		momentsKernel(isa, "Plain", 1)
		momentsKernel(isa, "Square", 2)
		momentsKernel(isa, "Tenth", 10)
		momentsKernel(isa, "Hundredth", 100)
		tableMomentsKernel(isa)
	})
}
