// Package stats compares methods across tasks: the z-test of proportions, and the
// tests of Friedman, Nemenyi and Wilcoxon. A higher score is better, and so is a
// higher rank. Callers reject scores that are not finite.
package stats

import (
	"cmp"
	"math"

	"whichnorm/internal/numeric/indices"
)

// rounding is the relative difference up to which two scores are equal. It ties
// 0.1+0.2 with 0.3 at any magnitude.
const rounding = 1e-12

// measured is a value with the error that rounding may have left in it.
type measured struct{ value, slack float64 }

// Ranks numbers the scores from 1, lowest first. Scores that differ only by
// rounding get the mean of their ranks.
func Ranks(scores []float64) []float64 {
	values := make([]measured, len(scores))
	for i, score := range scores {
		values[i] = measured{score, rounding * math.Abs(score)}
	}
	return tiedRanks(values)
}

func tiedRanks(values []measured) []float64 {
	// Ordering equal values by slack keeps the ties free of the input's order.
	order := indices.Sorted(len(values), func(i, j int) int {
		return cmp.Or(cmp.Compare(values[i].value, values[j].value), cmp.Compare(values[j].slack, values[i].slack))
	})
	ranks := make([]float64, len(values))
	for from, to := 0, 0; from < len(order); from = to {
		first := values[order[from]]
		for to = from + 1; to < len(order); to++ {
			if next := values[order[to]]; next.value-first.value > max(first.slack, next.slack) {
				break
			}
		}
		for _, i := range order[from:to] {
			ranks[i] = float64(from+1+to) / 2
		}
	}
	return ranks
}

// normalCDF is accurate far into the lower tail.
func normalCDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }
