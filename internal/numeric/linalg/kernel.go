package linalg

import (
	"math"

	"whichnorm/internal/sys/cpu"
)

// A kernel adds the product of two packed panels to a tile of rows x cols cells,
// whose rows lie stride apart. depth is at least 1. The assembly checks no bounds.
type kernel struct {
	rows, cols int
	addTile    func(c []float64, stride int, a, b []float64, depth int)
	// countTile adds to counts, in any lanes, how many of the product's cells reach least.
	countTile func(counts *[8]int64, least float64, a, b []float64, depth int)
}

// maxTile is the number of cells in the largest kernel's tile.
const maxTile = 8 * 24

var kernelOf = [cpu.AVX512 + 1]kernel{cpu.Portable: {4, 2, addTileGo, countTileGo}, cpu.NEON: {4, 2, addTileGo, countTileGo}}

// addTileGo is the kernels' specification: each cell takes its terms in order,
// each by one fused multiply-add.
func addTileGo(c []float64, stride int, a, b []float64, depth int) {
	c0, c1, c2, c3 := c[:2], c[stride:][:2], c[2*stride:][:2], c[3*stride:][:2]
	s00, s01, s10, s11, s20, s21, s30, s31 := c0[0], c0[1], c1[0], c1[1], c2[0], c2[1], c3[0], c3[1]
	for i := range depth {
		left, right := (*[4]float64)(a[4*i:]), (*[2]float64)(b[2*i:])
		s00, s01 = math.FMA(left[0], right[0], s00), math.FMA(left[0], right[1], s01)
		s10, s11 = math.FMA(left[1], right[0], s10), math.FMA(left[1], right[1], s11)
		s20, s21 = math.FMA(left[2], right[0], s20), math.FMA(left[2], right[1], s21)
		s30, s31 = math.FMA(left[3], right[0], s30), math.FMA(left[3], right[1], s31)
	}
	c0[0], c0[1], c1[0], c1[1], c2[0], c2[1], c3[0], c3[1] = s00, s01, s10, s11, s20, s21, s30, s31
}

func countTileGo(counts *[8]int64, least float64, a, b []float64, depth int) {
	var tile [4 * 2]float64
	addTileGo(tile[:], 2, a, b, depth)
	for _, cell := range tile {
		if cell >= least {
			counts[0]++
		}
	}
}

// addEdge is addTile for a tile that c's edge cuts to rows x cols, by way of spare.
func (k kernel) addEdge(c []float64, stride, rows, cols int, a, b []float64, depth int, spare []float64) {
	for i := range rows {
		copy(spare[i*k.cols:], c[i*stride:][:cols])
	}
	k.addTile(spare, k.cols, a, b, depth)
	for i := range rows {
		copy(c[i*stride:][:cols], spare[i*k.cols:])
	}
}

//go:generate go run -C ../../../tools ./linalg -out ../internal/numeric/linalg/generated_amd64.s -stubs ../internal/numeric/linalg/generated_amd64.go -pkg linalg
