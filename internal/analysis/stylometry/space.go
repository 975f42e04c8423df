package stylometry

import (
	"context"
	"math"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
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

// Table returns the distances between all texts, the known and then the unknown.
// Between sliced texts it is the mean over their pairs of slices.
func (s Setting) Table(ctx context.Context, c *Corpus) (*matrix.Dense, error) {
	known, unknown := s.Rows(ctx, c)
	rows := matrix.New(known.Rows+unknown.Rows, known.Cols)
	copy(rows.Data[copy(rows.Data, known.Data):], unknown.Data)
	rows = s.prepared(ctx, rows)
	var rowsOf [][]int32
	for text := range c.Known.Titles {
		rowsOf = append(rowsOf, c.Known.RowsOf(text))
	}
	for text := range c.Unknown.Titles {
		own := c.Unknown.RowsOf(text)
		for i := range own {
			own[i] += int32(known.Rows)
		}
		rowsOf = append(rowsOf, own)
	}
	table := matrix.New(len(rowsOf), len(rowsOf))
	parallel.For(ctx, len(rowsOf), func(a int) {
		r := s.newRuler()
		for b := 0; b < a && ctx.Err() == nil; b++ {
			var total float64
			for _, row := range rowsOf[a] {
				for _, distance := range r.distances(rows.Row(int(row)), rows, rowsOf[b]) {
					total += distance
				}
			}
			mean := total / float64(len(rowsOf[a])*len(rowsOf[b]))
			table.Row(a)[b], table.Row(b)[a] = mean, mean
		}
	})
	return table, ctx.Err()
}
