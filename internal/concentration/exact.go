package concentration

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/cpupath"
	"whichnorm/internal/lp"
	"whichnorm/internal/matrix"
	"whichnorm/internal/parallel"
)

// exact measures every pair in float64. It serves the distances and the data that
// the kernels do not cover.
func exact(ctx context.Context, rows *matrix.Dense, distance lp.Distance, path cpupath.Path) (summary, error) {
	rows, err := distance.Prepare(rows)
	if err != nil {
		return summary{}, err
	}
	numbers := make([]int32, rows.Rows)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	parts := make([]summary, rows.Rows) // Of each row's pairs with earlier rows.
	parallel.Workers(rows.Rows, func() func(int) {
		measure, keys, values := lp.NewMeasure(distance, path), make([]lp.Key, rows.Rows), make([]float64, rows.Rows)
		return func(row int) {
			if row == 0 || ctx.Err() != nil {
				return
			}
			measure.Keys(keys[:row], rows.Row(row), rows, numbers[:row])
			for other, key := range keys[:row] {
				parts[row].offer(measuredPair{Pair{int32(other), int32(row)}, key})
			}
			parts[row].moments = momentsOf(keys[:row], measure.Degree, values[:row])
		}
	})
	var whole summary
	for _, part := range parts {
		whole.moments = whole.plus(part.moments)
		whole.join(part.extremes)
	}
	return whole, ctx.Err()
}

// momentsOf takes the largest distance as the unit. values is scratch space.
func momentsOf(keys []lp.Key, degree float64, values []float64) moments {
	m, largest := moments{count: float64(len(keys))}, slices.Max(keys)
	if largest == 0 {
		return m
	}
	logLargest := largest.Log2()
	m.logUnit = logLargest / degree
	for i, key := range keys {
		values[i] = math.Exp2((key.Log2() - logLargest) / degree)
		m.mean += values[i]
	}
	m.mean /= m.count
	for _, value := range values {
		m.deviations += float64((value - m.mean) * (value - m.mean))
	}
	return m
}
