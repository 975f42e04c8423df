package mds

import (
	"context"
	"math"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// Smacof lowers the sum of (s - d)² from the given points by that many Guttman
// transforms (de Leeuw 1977). The points are in the pairs' unit.
func Smacof(ctx context.Context, s *Pairs, start *matrix.Dense, steps int) (*matrix.Dense, error) {
	g := newGuttman(cpu.Best, start)
	for range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		g.step(ctx, s)
	}
	return g.points(), nil
}

// guttman holds points in blocks, and the scratch space of a step.
type guttman struct {
	path    cpu.Path
	n, dims int
	blocks  []float64
	bands   []band
}

// A band is one thread's share of the pairs: those of some rows with all earlier ones.
type band struct {
	from, to         int
	sums, own, point []float64
}

// The bands depend on n alone, so that no sum depends on the number of threads.
const (
	maxBands     = 16
	pairsPerBand = 1 << 16
)

func newGuttman(path cpu.Path, start *matrix.Dense) *guttman {
	n, dims := start.Rows, start.Cols
	g := &guttman{path: path, n: n, dims: dims, blocks: make([]float64, (n+lanes-1)/lanes*lanes*dims)}
	for i := range n {
		for k, x := range start.Row(i) {
			g.blocks[g.at(i, k)] = x
		}
	}
	count := max(1, min(maxBands, n*n/2/pairsPerBand&^1))
	edge := func(b int) int { return int(float64(n) * math.Sqrt(float64(b)/float64(count))) }
	for b := range count {
		g.bands = append(g.bands, band{edge(b), edge(b + 1), make([]float64, len(g.blocks)), make([]float64, lanes*dims), make([]float64, lanes*dims)})
	}
	return g
}

func (g *guttman) at(i, k int) int { return (i/lanes*g.dims+k)*lanes + i%lanes }

// step moves point i to the mean over j of (xᵢ - xⱼ) sᵢⱼ / dᵢⱼ.
func (g *guttman) step(ctx context.Context, s *Pairs) {
	parallel.For(ctx, len(g.bands), func(index int) {
		b := &g.bands[index]
		clear(b.sums)
		for i := b.from; i < b.to; i++ {
			for k := range g.dims {
				x := g.blocks[g.at(i, k)]
				*(*[lanes]float64)(b.point[k*lanes:]) = [lanes]float64{x, x, x, x, x, x, x, x}
			}
			pull(g.path, b.own, b.sums, b.point, g.blocks, s.paddedRow(i))
			for k := range g.dims {
				own := (*[lanes]float64)(b.own[k*lanes:])
				b.sums[g.at(i, k)] += (own[0] + own[1] + (own[2] + own[3])) + (own[4] + own[5] + (own[6] + own[7]))
				*own = [lanes]float64{}
			}
		}
	})
	clear(g.blocks)
	share := 1 / float64(g.n)
	for _, b := range g.bands {
		for at, sum := range b.sums {
			g.blocks[at] += float64(sum * share)
		}
	}
}

func (g *guttman) points() *matrix.Dense {
	points := matrix.New(g.n, g.dims)
	for i := range g.n {
		for k := range g.dims {
			points.Row(i)[k] = g.blocks[g.at(i, k)]
		}
	}
	return points
}
