package mds

import (
	"math"

	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../../tools ./mds -out ../internal/analysis/reduce/mds/generated_amd64.s -stubs ../internal/analysis/reduce/mds/generated_amd64.go -pkg mds

// lanes is the number of points in a block. A block holds their first
// coordinates, then their second, and so on.
const lanes = 8

// pullKernels holds each path's vector kernel. Where it is nil, pullGo runs.
var pullKernels [cpu.AVX512 + 1]func(own, others, point, points, targets *float64, blocks, dims int)

// pull takes one point, repeated to fill a block, and its target distances to the
// first blocks of points. For each pair it adds the gap, stretched to the target's
// length, to the pair's lane of own, and subtracts it from the place in others.
func pull(path cpu.Path, own, others, point, points, targets []float64) {
	kernel := pullKernels[path]
	if kernel == nil {
		pullGo(own, others, point, points, targets)
		return
	}
	dims := len(point) / lanes
	last := len(targets)*dims - 1
	_, _, _ = own[len(point)-1], others[last], points[last] // The assembly checks no bounds.
	kernel(&own[0], &others[0], &point[0], &points[0], &targets[0], len(targets)/lanes, dims)
}

func pullGo(own, others, point, points, targets []float64) {
	for j, target := range targets {
		start := j / lanes * len(point)
		squares := 0.0
		for k := j % lanes; k < len(point); k += lanes {
			gap := point[k] - points[start+k]
			squares += float64(gap * gap)
		}
		ratio := 0.0
		if squares != 0 {
			ratio = target / math.Sqrt(squares)
		}
		for k := j % lanes; k < len(point); k += lanes {
			stretched := float64((point[k] - points[start+k]) * ratio)
			own[k] += stretched
			others[start+k] -= stretched
		}
	}
}
