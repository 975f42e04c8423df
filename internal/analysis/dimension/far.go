package dimension

import (
	"context"
	"slices"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// FarRows returns the few rows that lie so far out that each outweighs all the others
// in the variance. One such row would be the first component, and would squeeze the
// other rows' z-scores. Where more than one row in a hundred does, the table has long
// tails instead, and there are none.
func FarRows(ctx context.Context, m *matrix.Dense) []int {
	const leastRows = 20
	if m.Rows < leastRows {
		return nil
	}
	n, few := float64(m.Rows), max(2, m.Rows/100)
	// Only a column whose range is many deviations can hold a far cell, so few need sorting.
	// The bound allows for several far cells, which widen the deviation together.
	bound := max(min(n/25, 100), n/25/float64(m.Cols))
	var suspects []int
	deviations := scale.Fit(ctx, scale.ZScore, m)
	for j, span := range scale.Fit(ctx, scale.MinMax, m) {
		if ratio := span.Spread / deviations[j].Spread; span.Unit != 0 && ratio*ratio > bound {
			suspects = append(suspects, j)
		}
	}
	lows, highs := make([]float64, len(suspects)), make([]float64, len(suspects))
	parallel.For(ctx, len(suspects), func(s int) {
		cells := m.Column(suspects[s])
		slices.Sort(cells)
		lows[s], highs[s] = cells[few], cells[m.Rows-1-few]
	})
	var far []int
	for i := range m.Rows {
		// How far the row lies beyond the middle of each column, in widths of that middle.
		// A width is about four deviations, so a sum of n/4 has four columns' variance.
		squares := 0.0
		for s, j := range suspects {
			if x := m.At(i, j); lows[s] < highs[s] && (x < lows[s] || x > highs[s]) {
				widths := max(lows[s]-x, x-highs[s]) / (highs[s] - lows[s])
				squares += widths * widths
			}
		}
		if squares > max(n/4, 25) {
			far = append(far, i)
		}
	}
	if len(far) > few {
		return nil
	}
	return far
}
