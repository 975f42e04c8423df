// Package concentration measures how alike the distances within a set of points
// are: their relative contrast and coefficient of variation, and the hubness of the points.
//
// All pairs are visited in tiles, with no n x n matrix. Vector kernels estimate
// each pair's distance to about seven digits, which serves the mean and the
// variance; the nearest and the farthest pair are measured in float64. Results
// are the same for any number of threads, any path, and any other norms in a call.
package concentration

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// Spread describes the distances between all pairs of rows (norms paper, equation 5).
type Spread struct {
	// RC is (max - min) / min, and CV the standard deviation (n-1) over the mean.
	// Where either is nil, Note says why.
	RC, CV *float64
	Note   string
	// Of equally distant pairs, these are the first.
	Nearest, Farthest Pair
}

// Pair names two rows, the lower first.
type Pair [2]int32

// Options changes how a pass runs, never its answer. The zero value is ready.
type Options struct {
	// Progress is told, from any goroutine, how much of the work is done.
	Progress func(done, total int64)
	path     *cpu.Path // Tests force each.
}

// Measure returns spreads[i][j] for distances[i] over the first dimensions[j]
// columns, in one pass over them. Dimensions rise, from 1 to at most rows.Cols.
func Measure(ctx context.Context, rows *matrix.Dense, distances []metric.Distance, dimensions []int, o Options) ([][]Spread, error) {
	spreads := make([][]Spread, len(distances))
	if rows.Rows < 3 {
		for i := range spreads {
			spreads[i] = slices.Repeat([]Spread{{Note: "needs at least 3 distinct rows"}}, len(dimensions))
		}
		return spreads, nil
	}
	if o.path == nil {
		o.path = &cpu.Best
	}
	estimates, err := estimate(ctx, rows, distances, dimensions, o)
	if err != nil {
		return nil, err
	}
	for i, distance := range distances {
		degree := metric.NewMeasure(distance, cpu.Portable).Degree
		for j, d := range dimensions {
			var s summary
			if estimates[i] != nil {
				s = estimates[i][j]
			}
			// Distances that hardly differ drown in the estimates' rounding.
			if !(s.variation() > max(1e-3, 1e-4/degree)) {
				if s, err = exact(ctx, matrix.SelectColumns(rows, indices.Below[int](d)), distance, *o.path); err != nil {
					return nil, err
				}
			}
			spreads[i] = append(spreads[i], s.spread(degree))
		}
	}
	return spreads, nil
}

// A summary is all that is kept of a set of pairs.
type summary struct {
	moments
	extremes
}

func (s summary) spread(degree float64) Spread {
	spread := Spread{Nearest: s.nearest.Pair, Farthest: s.farthest.Pair}
	logRatio := s.farthest.key.Log2() - s.nearest.key.Log2()
	rc, cv := math.Expm1(math.Ln2*logRatio/degree), s.variation()
	switch {
	case s.farthest.key == 0:
		spread.Note = "all distances are 0"
	case s.nearest.key == 0:
		spread.CV, spread.Note = &cv, "two rows are at distance 0, so the contrast is infinite"
	case math.IsInf(rc, 1):
		spread.CV, spread.Note = &cv, "the contrast is above 1e308"
	case rc <= metric.TieTolerance:
		spread.RC, spread.CV = new(0.0), new(0.0)
	default:
		spread.RC, spread.CV = &rc, &cv
	}
	return spread
}
