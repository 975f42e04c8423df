package lorentz

import "whichnorm/internal/sys/cpu"

//go:generate go run -C ../../../../tools ./lorentz -out ../internal/analysis/classify/lorentz/generated_amd64.s -stubs ../internal/analysis/classify/lorentz/generated_amd64.go -pkg lorentz

// kernels holds the vector code of one path. Where one is nil, its Go twin runs.
// label matches its twin exactly. The others may round otherwise, within the filter's margins.
type kernels struct {
	label       func(labels *uint64, slopes *float64, lanes int, gaps *float64, count int, masks *uint64)
	square      func(squares *float32, column *float64, eights int, centre float64)
	markOutside func(outside *uint64, us, vs *float32, sixteens int, window *float32)
}

var kernelsOf [cpu.AVX512 + 1]kernels
