package metric

import (
	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../tools ./lp -out ../internal/search/metric/generated_amd64.s -stubs ../internal/search/metric/generated_amd64.go -pkg metric
//go:generate go run -C ../../../tools ./lp -arch arm64 -out ../internal/search/metric/generated_arm64.s -stubs ../internal/search/metric/generated_arm64.go -pkg metric

type partialsKernel func(partials, query, data *float64, rows *int32, count, columns int, tail *int64, constants *float64)

// The vector kernels of each path. Where one is nil, its Go twin runs.
var (
	partialsKernels [cpu.AVX512 + 1][whole + 1]partialsKernel
	powerKernels    [cpu.AVX512 + 1]func(dst, src *float64, count int, constants *float64)
)

// CellCycles returns about how long a Measure of d takes for each column of a pair.
func CellCycles(d Distance, path cpu.Path) float64 {
	kind, cycles := termOf(d.Base().P), 0.7
	if kind == term.Root || kind == term.Power {
		cycles = 6
	} else if kind == whole {
		cycles = 2
	}
	if partialsKernels[path][kind] == nil {
		cycles *= 4
	}
	return cycles
}
