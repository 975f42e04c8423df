package stats

import (
	"cmp"
	"math"
	"slices"

	"whichnorm/internal/numeric/indices"
)

// maxExact is the most differences for which Wilcoxon uses the exact distribution.
const maxExact = 15

// SignedRanks is the outcome of Wilcoxon's test.
type SignedRanks struct {
	Wins, Losses int     // Tasks on which the first method scores higher, and lower.
	PValue       float64 // Two-sided; 1 where no task tells the methods apart.
}

// Wilcoxon is the signed-rank test of two methods' scores on the same tasks. It
// drops differences that are zero but for rounding, and gives tied ones their mean
// rank. Up to 15 differences, the p-value is exact for those ranks. Beyond, it is
// the normal approximation, corrected for ties and not for continuity.
func Wilcoxon(a, b []float64) SignedRanks {
	if len(a) != len(b) {
		panic("stats: paired scores differ in length")
	}
	var test SignedRanks
	var sizes []measured
	var won []bool
	for i := range a {
		size := measured{math.Abs(a[i] - b[i]), rounding * max(math.Abs(a[i]), math.Abs(b[i]))}
		if size.value > size.slack {
			sizes, won = append(sizes, size), append(won, a[i] > b[i])
		}
	}
	ranks := tiedRanks(sizes)
	var positive, negative, squares float64
	for i, rank := range ranks {
		squares += rank * rank
		if won[i] {
			test.Wins++
			positive += rank
		} else {
			test.Losses++
			negative += rank
		}
	}
	if len(ranks) <= maxExact {
		test.PValue = min(1, 2*exactLowerTail(ranks, min(positive, negative)))
	} else {
		test.PValue = 2 * normalCDF(-math.Abs(positive-negative)/math.Sqrt(squares))
	}
	return test
}

// exactLowerTail returns the share of the subsets of ranks whose sum is at most
// limit. It counts in halves, which mean ranks are.
func exactLowerTail(ranks []float64, limit float64) float64 {
	atMost := slices.Repeat([]float64{1}, int(2*limit)+1)
	for _, rank := range ranks {
		halves := int(2 * rank)
		for sum := len(atMost) - 1; sum >= halves; sum-- {
			atMost[sum] += atMost[sum-halves]
		}
	}
	return math.Ldexp(atMost[len(atMost)-1], -len(ranks))
}

// Holm adjusts p-values for their number by Holm's step-down rule, and returns
// them in the same order.
func Holm(pValues []float64) []float64 {
	order := indices.Sorted(len(pValues), func(i, j int) int { return cmp.Compare(pValues[i], pValues[j]) })
	adjusted := make([]float64, len(pValues))
	highest := 0.0
	for smaller, i := range order {
		highest = max(highest, float64(len(order)-smaller)*pValues[i])
		adjusted[i] = min(1, highest)
	}
	return adjusted
}
