package stylometry

import (
	"context"
	"math"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// Rows returns the known and the unknown rows under a setting.
func (s Setting) Rows(ctx context.Context, c *Corpus) (known, unknown *matrix.Dense) {
	columns := c.Leading(s.Features)
	known = matrix.SelectColumns(c.Known.Rows, columns)
	transform := s.Transform.Fit(ctx, known)
	return transform(known), transform(matrix.SelectColumns(c.Unknown.Rows, columns))
}

// prepared returns transformed rows as a ruler takes them.
func (m Method) prepared(ctx context.Context, rows *matrix.Dense) *matrix.Dense {
	rows, err := m.Distance.Prepare(ctx, rows)
	if err != nil {
		panic(err) // Only negative frequencies could cause it, and a corpus has none.
	}
	return rows
}

// A ruler gives a method's distances. Each goroutine needs its own.
type ruler struct {
	Method
	measure *metric.Measure
	isNorm  bool
}

func (m Method) newRuler() ruler {
	return ruler{m, metric.NewMeasure(m.Distance, cpu.Best), m == OfNorm(m.Distance) && !math.IsInf(m.Distance.P, 1)}
}

// distances returns the distances from a query to some rows, all of them prepared.
func (r ruler) distances(query []float64, rows *matrix.Dense, some []int32) []float64 {
	keys, distances, words := make([]metric.Key, len(some)), make([]float64, len(some)), float64(rows.Cols)
	r.measure.Keys(keys, query, rows, some)
	for i, key := range keys {
		switch {
		case r.isNorm: // The root of the mean term: that of the sum overflows at small p.
			distances[i] = math.Exp2((key.Log2() - math.Log2(words)) / r.Distance.P)
		case r.PerWord:
			distances[i] = r.measure.Distance(key) / words
		default:
			distances[i] = r.measure.Distance(key)
		}
	}
	return distances
}
