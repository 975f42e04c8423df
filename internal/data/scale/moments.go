package scale

import (
	"context"
	"math"
	"slices"
	"sync"

	"whichnorm/internal/numeric/gridsum"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// fold reduces each column of m. Chunks of rows start from copies of start and
// are merged in any order, so merge must be exact. addRow gets the columns from first on.
func fold[T any](ctx context.Context, m *matrix.Dense, start []T, addRow func(totals []T, row []float64, first int), merge func(total *T, part T)) []T {
	if m.Sparse != nil {
		return foldSparse(m, start, addRow, merge)
	}
	totals := slices.Clone(start)
	var merging sync.Mutex
	parallel.Ranges(ctx, m.Rows, chunkRows(m), func(from, to int) {
		parts := slices.Clone(start)
		for i := from; i < to; i++ {
			addRow(parts, m.Row(i), 0)
		}
		merging.Lock()
		defer merging.Unlock()
		for j, part := range parts {
			merge(&totals[j], part)
		}
	})
	return totals
}

type span struct{ low, high float64 }

func spans(ctx context.Context, m *matrix.Dense) []span {
	return fold(ctx, m, slices.Repeat([]span{{math.Inf(1), math.Inf(-1)}}, m.Cols),
		func(spans []span, row []float64, _ int) {
			for j, x := range row[:len(spans)] {
				if x < spans[j].low {
					spans[j].low = x
				}
				if x > spans[j].high {
					spans[j].high = x
				}
			}
		},
		func(total *span, part span) { *total = span{min(total.low, part.low), max(total.high, part.high)} })
}

// standardize turns a min-max scaler into a z-score one, in two passes over m.
// magnitudes holds each column's largest absolute value times its Unit.
func standardize(ctx context.Context, scaler Scaler, magnitudes []float64, m *matrix.Dense) {
	n := float64(m.Rows)
	start := make([]gridsum.Sum, m.Cols)
	for j := range start {
		start[j] = gridsum.New(m.Rows, magnitudes[j])
	}
	sums := fold(ctx, m, start, func(sums []gridsum.Sum, row []float64, first int) {
		scaler := scaler[first:]
		for j := range sums {
			sums[j].Add(float64(row[j] * scaler[j].Unit))
		}
	}, (*gridsum.Sum).Merge)
	for j, sum := range sums {
		scaler[j].Origin = sum.Total() / n
		// Rounding can put the mean just outside the column's range.
		farthest := scaler[j].Spread + magnitudes[j]*0x1p-51
		start[j] = gridsum.New(m.Rows, farthest*farthest)
	}
	squares := fold(ctx, m, start, func(sums []gridsum.Sum, row []float64, first int) {
		scaler := scaler[first:]
		for j := range sums {
			deviation := float64(row[j]*scaler[j].Unit) - scaler[j].Origin
			sums[j].Add(float64(deviation * deviation))
		}
	}, (*gridsum.Sum).Merge)
	for j, square := range squares {
		if scaler[j].Unit == 0 {
			continue
		}
		// The squares are about the rounded mean. On a large offset its error shows.
		excess := math.FMA(-n, scaler[j].Origin, sums[j].Coarse) + sums[j].Fine
		scaler[j].Spread = math.Sqrt((square.Total() - excess*excess/n) / (n - 1))
	}
}
