package stats

import (
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Ranking is the outcome of Friedman's test.
type Ranking struct {
	MeanRanks []float64 // For each method.
	ChiSquare float64
	PValue    float64 // 1 where every task ties every method.
}

// Friedman tests whether all methods perform alike. scores has one row for each
// of N tasks and one column for each of m methods. With ranks r and their sums S
// over tasks, both less their means, the statistic is (m-1) ΣS² / Σr², which
// corrects for ties (norms paper, equation 15). It panics without a task.
func Friedman(scores [][]float64) Ranking {
	methods := float64(len(scores[0]))
	middle := (methods + 1) / 2
	// Ranks are halves, so these sums are exact in any order.
	sums := make([]float64, len(scores[0]))
	var within, between float64
	for _, row := range scores {
		for j, rank := range Ranks(row) {
			sums[j] += rank
			within += (rank - middle) * (rank - middle)
		}
	}
	tasks := float64(len(scores))
	ranking := Ranking{MeanRanks: make([]float64, len(sums)), PValue: 1}
	for j, sum := range sums {
		ranking.MeanRanks[j] = sum / tasks
		between += (sum - tasks*middle) * (sum - tasks*middle)
	}
	if between > 0 {
		ranking.ChiSquare = (methods - 1) * between / within
		ranking.PValue = mathext.GammaIncRegComp((methods-1)/2, ranking.ChiSquare/2)
	}
	return ranking
}

// TiedWithBest marks the methods that cannot be told from the best at level
// alpha: those within the critical difference of it or, since a post hoc test
// follows only a rejection, all of them if Friedman's test finds nothing.
func (r Ranking) TiedWithBest(criticalDifference, alpha float64) []bool {
	best := slices.Max(r.MeanRanks)
	tied := make([]bool, len(r.MeanRanks))
	for j, rank := range r.MeanRanks {
		tied[j] = r.PValue >= alpha || best-rank <= criticalDifference
	}
	return tied
}
