package whichnorm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/compare/advice"
)

// Setting is one nearest-neighbour model, with its leave-one-out score and that score's 95% interval.
type Setting struct {
	Scaling          string
	Learner          string
	Metric           Metric
	K                int
	Votes            string
	Score, Low, High float64
}

// A Norm is the score to expect from an l_p norm, with k chosen for it.
type Norm struct {
	Metric Metric
	Score  float64
	Tied   bool // It cannot be told from the best norm.
}

// Comparison is the result of [Compare]. Scores are in the unit of their measure, and a
// gain is positive where the best setting is better.
type Comparison[Y Label] struct {
	Settings   []Setting // Best first.
	Baseline   Setting   // By default z-scores, the Euclidean distance and k = 5.
	ScoredRows int
	// Corrected estimates the best setting's score on new rows: its score less the
	// luck that helped it win.
	Corrected float64
	// Gain is over the baseline, and GainLow is its one-sided 95% bound on new rows.
	Gain, GainLow float64
	// These add up to Gain.
	GainFromScaling, GainFromLearning, GainFromP, GainFromK float64
	// P is the p-value that the best beats both the baseline and guessing. It allows
	// for the number of settings tried.
	P           float64
	Significant bool // Whether P is at most 0.05.
	Norms       []Norm
	// Weights holds each column's share of the best learned distance. It is nil without one.
	Weights []float64

	advice  advice.Verdict
	contest compare.Contest
	best    compare.Setting
	classes []Y
}

func newComparison[Y Label](contest compare.Contest, f compare.Finding, columns []Column) *Comparison[Y] {
	c := &Comparison[Y]{
		Baseline: settingOf(f.Baseline), ScoredRows: f.Baseline.N, Corrected: f.Corrected, Gain: f.Gain, GainLow: f.GainLow,
		GainFromScaling: f.Parts.Scaling, GainFromLearning: f.Parts.Learning, GainFromP: f.Parts.P, GainFromK: f.Parts.K,
		P: f.P, Significant: f.Significant(), Weights: f.ColumnShares, contest: contest, best: f.Ranked[0].Setting(),
	}
	for _, e := range f.Ranked {
		c.Settings = append(c.Settings, settingOf(e))
	}
	c.advice = advice.Verdict{
		Measure: contest.Measure, Best: c.Settings[0].named(), Baseline: c.Baseline.named(), Settings: len(f.Ranked),
		Rows: contest.Table.Features.Rows, ScoredRows: c.ScoredRows, CorrectedScore: f.Corrected, Gain: f.Gain, PValue: f.P, ChanceP: f.SignalP,
		GainFromScaling: f.Parts.Scaling, GainFromLearning: f.Parts.Learning, GainFromP: f.Parts.P, GainFromK: f.Parts.K,
	}
	for _, n := range f.Norms {
		c.Norms = append(c.Norms, Norm{Metric(n.Distance.String()), n.Score, n.Tied})
		c.advice.Norms = append(c.advice.Norms, advice.Norm{Distance: n.Distance.String(), Scaling: string(n.Scaling), TiedWithBest: n.Tied})
	}
	for j, share := range f.ColumnShares {
		weight := advice.Weight{Name: "column " + strconv.Itoa(j+1), Learn: f.SharesOf.Learner.String(), Weight: share}
		if columns != nil {
			weight.Name = columns[j].Name
		}
		c.advice.Weights = append(c.advice.Weights, weight)
	}
	slices.SortStableFunc(c.advice.Weights, func(a, b advice.Weight) int { return cmp.Compare(b.Weight, a.Weight) })
	return c
}

func settingOf(e compare.Entry) Setting {
	return Setting{string(e.Scaling), e.Learner.String(), Metric(e.Distance.String()), e.K, string(e.Votes), e.Score, e.Interval.Low, e.Interval.High}
}

func (s Setting) named() advice.Setting {
	return advice.Setting{Distance: string(s.Metric), Scaling: s.Scaling, Learn: s.Learner, Votes: s.Votes, K: s.K}
}

// String returns the verdict and then its reasons, a line for each, in the command's words.
func (c *Comparison[Y]) String() string {
	return strings.Join(append([]string{c.advice.Sentence()}, c.advice.Reasons()...), "\n")
}
