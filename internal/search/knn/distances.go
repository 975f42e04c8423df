package knn

import (
	"context"
	"sync/atomic"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// Distances returns, for each query of the problem that l answers, the distances
// to the k rows that Nearest gives. Cells with no row are 0.
func (l *Lists) Distances(ctx context.Context, p Problem, k int) (*matrix.Dense, error) {
	prepared, err := p.prepare(ctx, l.Distance)
	if err != nil {
		return nil, err
	}
	return l.measure(ctx, prepared, k, (*metric.Measure).Distances), nil
}

// Ratios is Distances with each divided by the query's last, which no p can overflow.
func (l *Lists) Ratios(ctx context.Context, p Problem, k int) (*matrix.Dense, error) {
	prepared, err := p.prepare(ctx, l.Distance)
	if err != nil {
		return nil, err
	}
	return l.measure(ctx, prepared, k, (*metric.Measure).Ratios), nil
}

// measure converts the keys of the first k rows. If l has recorded its keys, it does so in their place.
func (l *Lists) measure(ctx context.Context, prepared Problem, k int, convert conversion) *matrix.Dense {
	values := matrix.Borrow(l.Queries(), k, l.keys)
	if l.keys == nil {
		values = matrix.New(l.Queries(), k)
	}
	parallel.Ranges(ctx, l.Queries(), 256, func(from, to int) {
		l.convertKeys(values, Blocks{from, to}, prepared, metric.NewMeasure(l.Distance, cpu.Best), convert)
	})
	return values
}

type conversion func(m *metric.Measure, values []float64, keys []metric.Key)

// convertKeys is measure for a range of queries.
func (l *Lists) convertKeys(values *matrix.Dense, queries Blocks, prepared Problem, measure *metric.Measure, convert conversion) {
	keys := make([]metric.Key, values.Cols)
	for query := queries.From; query < queries.To; query++ {
		rows, own := l.head(query, values.Cols), values.Row(query)
		if l.keys == nil || own[0] < 0 {
			measure.KeysFrom(keys[:len(rows)], prepared.queries(), query, prepared.Rows, rows)
		} else {
			for i, key := range own {
				keys[i] = metric.Key(key)
			}
		}
		convert(measure, own[:len(rows)], keys[:len(rows)])
	}
}

// CountPairs returns, for each radius, the number of unordered pairs of rows whose
// Euclidean distance is less than it.
func CountPairs(ctx context.Context, rows *matrix.Dense, radii []float64) ([]int64, error) {
	p, err := Problem{Rows: rows}.prepare(ctx, metric.Norm(2))
	if err != nil || len(rows.Data) == 0 {
		return make([]int64, len(radii)), err
	}
	s := newIndex(ctx, p, cpu.Best).newEstimator(metric.Norm(2))
	bounds, totals, widest := make([]metric.Key, len(radii)), make([]atomic.Int64, len(radii)), metric.Key(0)
	for i, radius := range radii {
		bounds[i] = metric.Key(radius * radius)
		widest = max(widest, bounds[i])
	}
	var ranges []rangeQuery
	for slot, row := range s.queries.rows {
		if row >= 0 {
			ranges = append(ranges, rangeQuery{slot, widest})
		}
	}
	err = s.scanRanges(ctx, ranges, func() rangeVisitor {
		return &pairCounter{index: s.index, bounds: bounds, totals: totals, counts: make([]int64, len(radii))}
	})
	counts := make([]int64, len(radii))
	for i := range counts {
		counts[i] = totals[i].Load() / 2
	}
	return counts, err
}

// A pairCounter counts ordered pairs with keys below each bound.
type pairCounter struct {
	*index
	bounds []metric.Key
	totals []atomic.Int64
	counts []int64
	batch  []rangeQuery
}

func (c *pairCounter) weight(row int32) int64 { return int64(max(1, len(c.copies(row)))) }

func (c *pairCounter) add(key metric.Key, pairs int64) {
	for i, bound := range c.bounds {
		if key < bound {
			c.counts[i] += pairs
		}
	}
}

func (c *pairCounter) begin(queries []rangeQuery) {
	c.batch = queries
	for _, q := range queries {
		copies := c.weight(c.queries.rows[q.slot])
		c.add(0, copies*(copies-1))
	}
}

func (c *pairCounter) take(i int, found []neighbor) metric.Key {
	copies := c.weight(c.queries.rows[c.batch[i].slot])
	for _, n := range found {
		c.add(n.key, copies*c.weight(n.row))
	}
	return c.batch[i].bound
}

func (c *pairCounter) end() {
	for i, count := range c.counts {
		c.totals[i].Add(count)
	}
	clear(c.counts)
}
