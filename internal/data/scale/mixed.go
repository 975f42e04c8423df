package scale

import (
	"context"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

const (
	twoValuedGap = 1.5
	rankSpread   = 3.46 // About √12, which gives a uniform share a deviation of 1.
)

// mix turns a min-max scaler into that of Mixed or Rank.
func mix(ctx context.Context, scaler Scaler, magnitudes []float64, m *matrix.Dense, widths []int, ranked bool) {
	gaps := slices.Repeat([]float64{twoValuedGap}, m.Cols)
	first := 0
	for _, width := range widths {
		for j := first; j < first+width && width > 1; j++ {
			gaps[j] = 1
		}
		first += width
	}
	minMax := slices.Clone(scaler)
	if !ranked {
		standardize(ctx, scaler, magnitudes, m)
	}
	isMeasurement := func(j int) bool { return hasThreeValues(m, j) }
	ranksOf := func(j int) *Ranks { return newRanks(m.Column(j)) }
	if m.Sparse != nil {
		ranks := sparseRanks(ctx, m)
		isMeasurement, ranksOf = func(j int) bool { return len(ranks[j].Values) > 2 }, func(j int) *Ranks { return ranks[j] }
	}
	parallel.For(ctx, m.Cols, func(j int) {
		if !isMeasurement(j) {
			scaler[j] = minMax[j]
			scaler[j].Spread /= gaps[j]
		} else if ranked {
			scaler[j].Ranks = ranksOf(j)
		}
	})
}

func hasThreeValues(m *matrix.Dense, column int) bool {
	for i, other := 1, 0; i < m.Rows; i++ {
		switch x := m.At(i, column); {
		case x == m.At(0, column) || x == m.At(other, column):
		case other == 0:
			other = i
		default:
			return true
		}
	}
	return false
}

// Ranks holds a column's different values, rising, and how many rows lie below each.
type Ranks struct {
	Values []float64
	Below  []int32 // One longer than Values, and ending in the number of rows.
}

func newRanks(column []float64) *Ranks {
	slices.Sort(column)
	r := new(Ranks)
	for i, x := range column {
		if i == 0 || x != column[i-1] {
			r.Below = append(r.Below, int32(i))
		}
	}
	r.Below, r.Values = append(r.Below, int32(len(column))), slices.Clip(slices.Compact(column))
	return r
}

// at returns the share of the rows below x, with those equal to it counted half, less 1/2, and spread.
func (r *Ranks) at(x float64) float64 {
	i, known := slices.BinarySearch(r.Values, x)
	below := float64(r.Below[i])
	if known {
		below = (below + float64(r.Below[i+1])) / 2
	}
	return (below/float64(r.Below[len(r.Values)]) - 0.5) * rankSpread
}

// applyRanks goes a column at a time, so that its values stay in the cache.
func (s Scaler) applyRanks(ctx context.Context, scaled, m *matrix.Dense) {
	if !slices.ContainsFunc(s, func(c Column) bool { return c.Ranks != nil }) {
		return
	}
	parallel.Ranges(ctx, m.Cols, 8, func(from, to int) {
		for j := from; j < to; j++ {
			for i := 0; i < m.Rows && s[j].Ranks != nil; i++ {
				scaled.Row(i)[j] = s[j].Ranks.at(m.At(i, j))
			}
		}
	})
}
