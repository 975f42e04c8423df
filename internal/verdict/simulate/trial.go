package main

import (
	"context"
	"errors"
	"slices"

	"whichnorm/internal/bootstrap"
	"whichnorm/internal/dataset"
	"whichnorm/internal/knn"
	"whichnorm/internal/lp"
	"whichnorm/internal/parallel"
	"whichnorm/internal/random"
	"whichnorm/internal/scale"
	"whichnorm/internal/score/vote"
	"whichnorm/internal/verdict"
)

// A trial is what compare makes of one table with its default lists.
type trial struct {
	verdict.Verdict
	intervals [][2]float64 // Of each candidate.
}

func (s scenario) try(ctx context.Context, seed uint64, number int) (trial, error) {
	problem, truth := s.draw(random.New(seed, "simulate "+s.name, s.cols, number))
	labels, ks := dataset.Labels{truth}, []int{1, 3, 5, 7, 11}
	resamples := bootstrap.Draw(bootstrap.Order(problem.Rows, labels, problem.Groups), seed)
	contest := verdict.Contest{Measure: s.measure, Truth: truth}
	var t trial
	for _, scaling := range []scale.Method{scale.ZScore, scale.MinMax, scale.None} {
		scaled := knn.Problem{Rows: scale.Fit(scaling, problem.Rows).Apply(problem.Rows), Groups: problem.Groups}
		searches, err := knn.Search(ctx, scaled, append(lp.Eight(), lp.Cosine), slices.Max(ks), knn.Options{})
		if err != nil {
			return t, err
		}
		for _, lists := range searches {
			_, results, err := vote.LeaveOneOut(ctx, lists, scaled, []knn.TieRule{knn.Shared}, ks, labels)
			if err != nil {
				return t, err
			}
			estimates, err := resamples.Estimates(ctx, s.measure, labels, results, lists.Voters)
			if err != nil {
				return t, err
			}
			for i, result := range results {
				candidate := verdict.Candidate{Outcomes: result.Outcomes, Voters: func() (bootstrap.Voters, error) {
					return func(dst []int32, row int) []int32 { return lists.Voters(dst, row, result.K) }, nil
				}}
				if (verdict.Setting{Scaling: scaling, Distance: lists.Distance, K: result.K}) == verdict.Default(rows) {
					contest.Default = candidate
				}
				contest.Candidates = append(contest.Candidates, candidate)
				t.intervals = append(t.intervals, [2]float64{estimates[i].Low, estimates[i].High})
			}
		}
	}
	var err error
	t.Verdict, err = contest.Judge(ctx, resamples)
	return t, err
}

// rates sums up a scenario. A setting's true score is its mean over all tables.
type rates struct {
	wins                    float64
	overstated              float64 // The share of tables whose bound exceeds the winner's true gain.
	trueGain                float64 // Of the truly best setting over the default.
	coverage, leastCoverage float64 // The mean and the least over settings.
	rawBias, correctedBias  float64 // The winner's score less its true one.
}

func (s scenario) simulate(ctx context.Context, seed uint64, tables int) (rates, error) {
	trials, errs := make([]trial, tables), make([]error, tables)
	parallel.For(tables, func(i int) { trials[i], errs[i] = s.try(ctx, seed, i) })
	if err := errors.Join(errs...); err != nil {
		return rates{}, err
	}
	each := 1 / float64(tables)
	truths, usual := make([]float64, len(trials[0].Scores)), 0.0
	for _, t := range trials {
		usual += each * t.OverDefault.Baseline
		for i, value := range t.Scores {
			truths[i] += each * value
		}
	}
	r, coverages := rates{trueGain: slices.Max(truths) - usual}, make([]float64, len(truths))
	for _, t := range trials {
		best := t.Ranking[0]
		if t.Significant() {
			r.wins += each
		}
		if t.OverDefault.GainLow > truths[best]-usual+1e-9 {
			r.overstated += each
		}
		r.rawBias += each * (t.Scores[best] - truths[best])
		r.correctedBias += each * (t.Corrected - truths[best])
		for i, interval := range t.intervals {
			if interval[0] <= truths[i] && truths[i] <= interval[1] {
				coverages[i] += each
				r.coverage += each / float64(len(truths))
			}
		}
	}
	r.leastCoverage = slices.Min(coverages)
	return r, nil
}
