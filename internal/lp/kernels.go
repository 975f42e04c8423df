package lp

import "whichnorm/internal/cpupath"

//go:generate go run -C ../../tools ./lp -out ../internal/lp/generated_amd64.s -stubs ../internal/lp/generated_amd64.go -pkg lp

type strandKernel func(strands, query, data *float64, rows *int32, count, columns int, tail *int64, constants *float64)

// The vector kernels of each path. Where one is nil, its Go twin runs.
var (
	strandKernels [cpupath.AVX512 + 1][termCount]strandKernel
	powerKernels  [cpupath.AVX512 + 1]func(dst, src *float64, count int, constants *float64)
)
