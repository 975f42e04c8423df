package score

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/sys/parallel"
)

// A Job says how the rows of a table are to be scored, each by the others.
type Job struct {
	Rules []Rule
	// Measure, unless empty, is what a verdict will go by. ByLoss lets the Brier
	// score decide between settings that get as many rows right.
	Measure Measure
	ByLoss  bool
	Seed    uint64
}

// Result is what one rule made of one label.
type Result struct {
	Summary
	AccuracyInterval Interval // For classes.
	// The rest is for a verdict, and so needs a Measure.
	Score     float64
	Interval  Interval
	Confusion []Cell
	Evidence  verdict.Evidence
	Unit      float64 // Turns the evidence's scores into the measure. It is negative where less is better.
}

// A Scorer scores a table's first rows, from one search or from one for each fold.
type Scorer struct {
	Job
	labels, truths dataset.Labels // Of all rows, and of those scored.
	units          *dataset.Units
	tallies        []Tally // By label, and then by rule.
	// Where each scored row's neighbours are.
	lists   []*knn.Lists
	queries []int32
}

// NewScorer starts on as many rows as the units cover.
func NewScorer(job Job, labels dataset.Labels, units *dataset.Units) *Scorer {
	n := len(units.Of)
	s := &Scorer{Job: job, labels: labels, truths: labels, units: units, lists: make([]*knn.Lists, n), queries: make([]int32, n)}
	if n < len(labels[0].ClassOf) {
		s.truths = labels.Select(indices.Below[int32](n))
	}
	for _, truth := range s.truths {
		for range job.Rules {
			if truth.Numeric() {
				s.tallies = append(s.tallies, NewTally(truth))
			} else {
				s.tallies = append(s.tallies, newClassTally(truth, job.Measure != ""))
			}
		}
	}
	return s
}

// Add counts the votes of a search. Each row to be scored is a query of one such search.
func (s *Scorer) Add(ctx context.Context, lists *knn.Lists, p knn.Problem) error {
	for query := range lists.Queries() {
		s.lists[p.RowOf(query)], s.queries[p.RowOf(query)] = lists, int32(query)
	}
	return Cast(ctx, lists, p, s.Rules, s.labels, func(rule int, b knn.Ballot) {
		s.tallies[b.Label*len(s.Rules)+rule].Add(p.RowOf(b.Query), b)
	})
}

// Finish returns the results by label, and then by rule.
func (s *Scorer) Finish(ctx context.Context) ([]Result, error) {
	results := make([]Result, len(s.tallies))
	var resamples *bootstrap.Resamples
	if !s.labels[0].Numeric() {
		resamples = bootstrap.Draw(ctx, s.units, s.Seed)
	}
	var ks []int
	for _, rule := range s.Rules {
		ks = append(ks, rule.K)
	}
	ks = slices.Compact(slices.Sorted(slices.Values(ks)))
	parallel.For(ctx, len(ks), func(j int) {
		pairs := bootstrap.NewPairs(len(s.lists), s.voters(ks[j]))
		for i, tally := range s.tallies {
			r := &results[i]
			if rule := s.Rules[i%len(s.Rules)]; rule.K == ks[j] && ctx.Err() == nil {
				r.Summary = tally.Finish()
				r.Rule, r.Label = rule, i/len(s.Rules)
				s.estimate(r, tally, resamples, pairs)
			}
		}
	})
	return results, ctx.Err()
}

// voters returns the scored rows that vote for a row.
func (s *Scorer) voters(k int) bootstrap.Voters {
	return func(dst []int32, row int) []int32 {
		dst = s.lists[row].Voters(dst, int(s.queries[row]), k)
		if len(s.lists) == len(s.labels[0].ClassOf) {
			return dst
		}
		return slices.DeleteFunc(dst, func(voter int32) bool { return int(voter) >= len(s.lists) })
	}
}

// estimate adds to a result its intervals and, for a verdict, its evidence.
func (s *Scorer) estimate(r *Result, tally Tally, resamples *bootstrap.Resamples, pairs *bootstrap.Pairs) {
	classes, _ := tally.(*classTally)
	var influence []float64
	if classes != nil {
		influence = tally.influence(Accuracy)
		r.AccuracyInterval = classes.accuracyInterval(r.Accuracy, resamples, bootstrap.Widening(influence, s.units, pairs))
	}
	if s.Measure == "" {
		return
	}
	r.Score, r.Interval, r.Unit = s.Measure.In(r.Summary), r.AccuracyInterval, 1
	if numbers, _ := tally.(*numberTally); s.Measure == MAE && numbers.spread > 0 {
		r.Unit = -numbers.spread / math.Sqrt(float64(r.N))
	}
	if s.Measure != Accuracy {
		influence = tally.influence(s.Measure)
		r.Interval = s.normalInterval(r, tally, influence, bootstrap.Widening(influence, s.units, pairs))
	}
	for row, e := range influence {
		influence[row] = (r.Score/float64(r.N) + e) / r.Unit
	}
	signals := tally.signals()
	r.Evidence = verdict.Evidence{Scores: s.units.Sums(influence, verdict.Batches), Signals: s.units.Sums(signals, verdict.Batches)}
	if size := floats.Norm(r.Evidence.Signals, 2); size > 1e-9 {
		floats.Scale(1/size, r.Evidence.Signals)
	} else {
		clear(r.Evidence.Signals) // Every row got the same prediction, but for rounding.
	}
	if classes != nil {
		r.Confusion = classes.outcomes.confusion(classes.counts)
		if s.ByLoss && s.Measure != AUC {
			r.Evidence.Losses = s.units.Sums(classes.losses(s.Measure.Balance()), verdict.Batches)
		}
	}
}
