// Package verdict decides whether the best of many settings really beats a baseline, or
// only had the most luck. It tests the act of choosing, and not each setting: it chooses on
// nine tenths of the rows, and reads the outcome on the rest. So a setting that is never
// chosen costs no power. docs/methods/knn.md gives the method and its error rates.
package verdict

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/indices"
)

// Level is the greatest share of tables on which luck may pass for a win.
const Level = 0.05

// Batches is the most batches that rows are summed in. They are enough to estimate a
// variance, and make the verdict's cost the same for any number of rows.
const Batches = 128

// Evidence is what one setting made of each batch of rows. A batch holds whole groups,
// and all settings of a contest have the same batches.
type Evidence struct {
	// Scores add up to the setting's score, of which more is better.
	Scores []float64
	// Losses, such as Brier's, decide between settings with equal scores. They may be nil.
	Losses []float64
	// Signals are covariances of predictions and labels, scaled so that their sum is about
	// standard normal where the labels are random.
	Signals []float64
}

// merits returns what a setting is chosen by, of which more is better.
func merits(e Evidence) []float64 {
	if e.Losses == nil {
		return e.Scores
	}
	return floats.AddScaledTo(make([]float64, len(e.Losses)), e.Scores, -1e-6, e.Losses)
}

// Verdict is the result of a contest.
type Verdict struct {
	Ranking []int
	// Corrected estimates the winner's score on new rows: without the luck that helped it win.
	Corrected float64
	Gain      float64 // The winner's score less the baseline's.
	GainLow   float64 // The one-sided 95% bound of the gain on new rows.
	// The p-values of that gain, and of the features saying anything about the labels.
	BaselineP, SignalP float64
}

// P returns the p-value of a win, which needs both a gain and a signal. On unbalanced
// random labels a large k gains merely by guessing the largest class.
func (v Verdict) P() float64 { return max(v.BaselineP, v.SignalP) }

// Significant reports whether the best candidate wins.
func (v Verdict) Significant() bool { return v.P() <= Level }

// Rank returns the candidates, best first. Of two that do alike, the earlier comes first.
func Rank(candidates []Evidence) []int {
	totals := make([]float64, len(candidates))
	for i, e := range candidates {
		totals[i] = rounded(floats.Sum(merits(e)))
	}
	return indices.Sorted(len(totals), func(a, b int) int { return cmp.Or(cmp.Compare(totals[b], totals[a]), a-b) })
}

// Hopeless reports whether a candidate trails the leader by three standard errors, and by
// a tenth of what the leader gets wrong. More rows would hardly put it in front.
func Hopeless(candidate, leader Evidence) bool {
	gaps, wrong := floats.SubTo(make([]float64, len(leader.Scores)), leader.Scores, candidate.Scores), -floats.Sum(leader.Scores)
	if wrong < 0 { // It is a score whose best is 1.
		wrong++
	}
	return floats.Sum(gaps) > max(3*floats.Norm(gaps, 2), wrong/10)
}

// Judge ranks one candidate or more, and tests the best.
func Judge(candidates []Evidence, baseline Evidence, seed uint64) Verdict {
	v := Verdict{Ranking: Rank(candidates)}
	best := floats.Sum(candidates[v.Ranking[0]].Scores)
	chosen := crossValidate(candidates, seed)
	v.Corrected, v.Gain = min(best, floats.Sum(chosen.batches)), rounded(best-floats.Sum(baseline.Scores))
	if v.GainLow, v.BaselineP = chosen.over(baseline.Scores); v.Gain <= 0 {
		v.BaselineP = 1
	}
	v.GainLow = min(v.GainLow, v.Gain)
	v.SignalP = signalP(candidates, seed)
	return v
}

// Tied says which families of settings cannot be told from the best family, where each
// family stands for the choice among its settings. It also returns their corrected scores.
func Tied(families [][]Evidence, seed uint64) (corrected []float64, tied []bool) {
	choices := make([]choice, len(families))
	for i, family := range families {
		choices[i] = crossValidate(family, seed)
		corrected = append(corrected, floats.Sum(choices[i].batches))
	}
	best := choice{batches: choices[floats.MaxIdx(corrected)].batches}
	for _, other := range choices {
		// Any family could have led, so Bonferroni's correction applies.
		_, p := best.over(other.batches)
		tied = append(tied, p*float64(len(families)) > Level || p == 1)
	}
	return corrected, tied
}

// rounded makes scores equal that differ only by the order of their sums.
func rounded(x float64) float64 { return math.Round(x*1e12)/1e12 + 0 }
