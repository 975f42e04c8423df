// Package verdict decides whether the best of many settings really beats a
// default, or only had the most luck. docs/methods.md gives the method.
package verdict

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
)

// Level is the greatest share of tables on which luck may pass for a win.
const Level = 0.05

// A Candidate is one setting's leave-one-out outcomes.
type Candidate struct {
	Outcomes score.Outcomes
	// Voters is called for the winner and the default only, so it may be costly.
	Voters func() (bootstrap.Voters, error)
}

// A Contest is the settings that were tried on one label.
type Contest struct {
	Measure score.Measure
	Truth   dataset.Label
	// Candidates has at least one entry. Of two that score alike, the earlier wins.
	Candidates []Candidate
	Default    Candidate // It may be among the candidates, or not.
}

// Verdict is the result of a contest.
type Verdict struct {
	Ranking []int     // The candidates, best first.
	Scores  []float64 // Each candidate's measure.
	// Corrected estimates the winner's measure on new rows: its score less the
	// luck that helped it win.
	Corrected float64
	// Chance is the most that a guess which ignores the features can expect.
	OverDefault, OverChance Test
}

// A Test compares the winner with a baseline, allowing for the other candidates.
type Test struct {
	Baseline float64
	Gain     float64
	GainLow  float64 // The one-sided 95% bound of the gain.
	P        float64
}

// P returns the p-value of a win, which must beat both baselines. On unbalanced
// random labels a large k beats the default merely by guessing the largest class.
func (v Verdict) P() float64 { return max(v.OverDefault.P, v.OverChance.P) }

// Significant reports whether the best candidate wins.
func (v Verdict) Significant() bool { return v.P() <= Level }

// Judge ranks the candidates and tests the best.
func (c Contest) Judge(ctx context.Context, resamples *bootstrap.Resamples) (Verdict, error) {
	all := append(slices.Clone(c.Candidates), c.Default, Candidate{Outcomes: c.guesses()})
	outcomes := make([]score.Outcomes, len(all))
	for i, candidate := range all {
		outcomes[i] = candidate.Outcomes
	}
	resampled, err := resamples.Scores(ctx, c.Measure, c.Truth, outcomes)
	if err != nil {
		return Verdict{}, err
	}
	entries := make([]entry, len(all))
	for i, candidate := range all {
		entries[i] = newEntry(candidate, c.Measure.Of(candidate.Outcomes.Margins(c.Truth)), resampled[i])
	}
	tried, usual, chance := entries[:len(c.Candidates)], entries[len(all)-2], entries[len(all)-1]
	if c.Measure != score.Accuracy {
		// No guess expects more than 1/classes: 2pq/(p+q) <= (p+q)/2 bounds each F1.
		chance = entry{score: 1 / float64(len(c.Truth.Classes)), noise: make([]float64, bootstrap.Draws)}
	}

	var v Verdict
	for i, e := range tried {
		v.Ranking, v.Scores = append(v.Ranking, i), append(v.Scores, e.score)
	}
	slices.SortStableFunc(v.Ranking, func(a, b int) int { return cmp.Compare(rounded(v.Scores[b]), rounded(v.Scores[a])) })
	best, units := tried[v.Ranking[0]], resamples.Units()
	effective := c.effectiveUnits(units)
	bestVoters, bestErr := best.Voters()
	usualVoters, usualErr := usual.Voters()
	if err := errors.Join(bestErr, usualErr); err != nil {
		return v, err
	}
	widening := func(baseline []float64, voters ...bootstrap.Voters) float64 {
		difference := c.Measure.Influence(nil, c.Truth, best.Outcomes)
		floats.Sub(difference, baseline)
		return bootstrap.Widening(difference, units, bootstrap.NewPairs(len(difference), voters...))
	}
	// Where ties give the winner very many voters, their noise can hide the dependence
	// that the default's few show.
	usualInfluence := c.Measure.Influence(nil, c.Truth, usual.Outcomes)
	v.OverDefault = maximumTest(best, usual, tried, max(widening(usualInfluence, bestVoters, usualVoters), widening(usualInfluence, usualVoters)), effective)
	// A guess's outcomes are the labels. Neighbours share those only where there is a
	// signal, so counting that as dependence would hold the signal against itself.
	v.OverChance = maximumTest(best, chance, tried, widening(make([]float64, len(usualInfluence)), bestVoters), effective)
	v.Corrected = min(best.score, max(0, corrected(tried)))
	return v, nil
}

// rounded makes scores equal that differ only by the order of their sums.
func rounded(x float64) float64 { return math.Round(x*1e12)/1e12 + 0 }

// guesses returns the outcomes of always naming the largest class.
func (c Contest) guesses() score.Outcomes {
	counts := c.Truth.Counts()
	largest := []int32{int32(slices.Index(counts, slices.Max(counts)))}
	outcomes := make(score.Outcomes, len(counts))
	for row, class := range c.Truth.ClassOf {
		outcomes[class] = score.Miss{Class: class, Winners: largest, Rows: append(outcomes[class].Rows, int32(row))}
	}
	return slices.DeleteFunc(outcomes, func(m score.Miss) bool { return len(m.Rows) == 0 || m.Class == largest[0] })
}

// effectiveUnits returns how many units of equal weight would tell as much as these:
// fewer where groups differ in size, or where a small class weighs as much as a large.
func (c Contest) effectiveUnits(units *bootstrap.Units) float64 {
	counts, weights := c.Truth.Counts(), make([]int64, units.Count)
	for row, class := range c.Truth.ClassOf {
		if c.Measure == score.Accuracy {
			weights[units.Of[row]]++
		} else {
			weights[units.Of[row]] += 1 << 40 / int64(counts[class]) // Whole numbers add up alike in any order.
		}
	}
	var total, squares float64
	for _, weight := range weights {
		w := float64(weight)
		total, squares = total+w, squares+float64(w*w)
	}
	return total * total / squares
}
