package skinny

import (
	"math"

	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../../tools ./skinny -out ../internal/numeric/linalg/skinny/generated_amd64.s -stubs ../internal/numeric/linalg/skinny/generated_amd64.go -pkg skinny

const (
	tileRows = 8
	tileCols = 16
)

type tile [tileRows][tileCols]float64

// kernels holds each path's vector kernel. Where it is nil, addTileGo runs.
var kernels [cpu.AVX512 + 1]func(c *float64, a *float64, aRow int, b *float64, bStep, depth int, ahead *float64)

// add adds a[i*aRow + k] * b[k*bStep + j] to cell (i, j), for each k below depth.
// Meanwhile it fetches 8*depth numbers from ahead on into the cache, if they exist.
func (c *tile) add(path cpu.Path, a []float64, aRow int, b []float64, bStep, depth int, ahead *float64) {
	kernel := kernels[path]
	if kernel == nil {
		addTileGo(c, a, aRow, b, bStep, depth)
		return
	}
	_, _ = a[(tileRows-1)*aRow+depth-1], b[(depth-1)*bStep+tileCols-1] // The assembly checks no bounds.
	kernel(&c[0][0], &a[0], aRow, &b[0], bStep, depth, ahead)
}

func addTileGo(c *tile, a []float64, aRow int, b []float64, bStep, depth int) {
	for k := range depth {
		right := (*[tileCols]float64)(b[k*bStep:])
		for i := range c {
			left := a[i*aRow+k]
			for j, x := range right {
				c[i][j] = math.FMA(left, x, c[i][j])
			}
		}
	}
}
