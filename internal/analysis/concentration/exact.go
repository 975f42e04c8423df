package concentration

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// exact measures every pair in float64. It serves the distances and the data that
// the kernels do not cover.
func exact(ctx context.Context, rows *matrix.Dense, distance metric.Distance, path cpu.Path) (summary, error) {
	rows, err := distance.Prepare(ctx, rows)
	if err != nil {
		return summary{}, err
	}
	numbers := indices.Below[int32](rows.Rows)
	parts := make([]summary, rows.Rows) // Of each row's pairs with earlier rows.
	parallel.Workers(ctx, rows.Rows, func() func(int) {
		measure, keys, values := metric.NewMeasure(distance, path), make([]metric.Key, rows.Rows), make([]float64, rows.Rows)
		return func(row int) {
			if row == 0 || ctx.Err() != nil {
				return
			}
			measure.Keys(keys[:row], rows.Row(row), rows, numbers[:row])
			nearest, farthest := 0, 0
			for other, key := range keys[:row] {
				if key < keys[nearest] {
					nearest = other
				} else if key > keys[farthest] {
					farthest = other
				}
			}
			for _, other := range [...]int{nearest, farthest} {
				parts[row].offer(measuredPair{Pair{int32(other), int32(row)}, keys[other]})
			}
			parts[row].moments = momentsOf(keys[:row], keys[farthest], measure.Degree, values[:row])
		}
	})
	var whole summary
	for _, part := range parts {
		whole.moments = whole.plus(part.moments)
		whole.join(part.extremes)
	}
	return whole, ctx.Err()
}

// Up to maxRatioDegree, a ratio of keys that underflows stands for a negligible distance.
const maxRatioDegree = 25

// momentsOf takes the largest distance as the unit. values is scratch space.
func momentsOf(keys []metric.Key, largest metric.Key, degree float64, values []float64) moments {
	m := moments{count: float64(len(keys))}
	if largest == 0 {
		return m
	}
	logLargest := largest.Log2()
	m.logUnit = logLargest / degree
	if degree > maxRatioDegree || slices.ContainsFunc(keys, func(key metric.Key) bool { return !key.Plain() }) {
		for i, key := range keys {
			values[i] = math.Exp2((key.Log2() - logLargest) / degree)
		}
	} else {
		for i, key := range keys {
			values[i] = float64(key / largest)
		}
		metric.Powers(values, values, 1/degree)
	}
	for _, value := range values {
		m.mean += value
	}
	m.mean /= m.count
	for _, value := range values {
		m.deviations += float64((value - m.mean) * (value - m.mean))
	}
	return m
}
