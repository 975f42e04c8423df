package main

import (
	"cmp"
	"context"
	"math"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/parallel"
)

// rates sums up a scenario. A setting's true score is its mean over all tables.
type rates struct {
	wins, signals           float64
	overstated              float64 // The share of tables whose bound exceeds the winner's true gain.
	trueGain                float64 // Of the truly best setting over the default.
	coverage, leastCoverage float64 // The mean and the least over settings.
	rawBias, correctedBias  float64 // The winner's score less its true one.
}

func (s scenario) try(ctx context.Context, seed uint64, number int) (compare.Finding, error) {
	s.options.Measure, s.options.Seed = s.measure, seed
	plan, err := s.options.Plan()
	if err != nil {
		return compare.Finding{}, err
	}
	contest, err := compare.NewContest(ctx, s.draw(random.New(seed, "simulate "+s.name, s.cols, number)), plan)
	if err != nil {
		return compare.Finding{}, err
	}
	found, err := contest.Run(ctx)
	for i := range found.Ranked { // The rates need only the scores, and the rest is large.
		found.Ranked[i].Evidence = verdict.Evidence{}
	}
	found.Folds = compare.Folds{}
	return found, err
}

func (s scenario) simulate(ctx context.Context, seed uint64, tables int) (r rates, err error) {
	findings, errs := make([]compare.Finding, tables), make([]error, tables)
	parallel.For(ctx, tables, func(i int) { findings[i], errs[i] = s.try(ctx, seed, i) })
	if err := cmp.Or(errs...); err != nil {
		return r, err
	}
	each, usual := 1/float64(tables), 0.0
	truths, coverages := make(map[compare.Setting]float64), make(map[compare.Setting]float64)
	for _, f := range findings {
		usual += each * f.Baseline.Score
		for _, e := range f.Ranked {
			truths[e.Setting()] += each * e.Score
		}
	}
	gainOf := func(score float64) float64 { return (score - usual) * math.Copysign(1, findings[0].Baseline.Unit) }
	share := func(holds bool) float64 {
		if holds {
			return each
		}
		return 0
	}
	for _, f := range findings {
		truth := truths[f.Ranked[0].Setting()]
		r.wins += share(f.Significant())
		r.signals += share(f.SignalP <= verdict.Level)
		r.overstated += share(f.GainLow > gainOf(truth)+1e-9)
		r.rawBias += each * (f.Ranked[0].Score - truth)
		r.correctedBias += each * (f.Corrected - truth)
		for _, e := range f.Ranked {
			coverages[e.Setting()] += share(e.Interval.Low <= truths[e.Setting()] && truths[e.Setting()] <= e.Interval.High)
		}
	}
	r.leastCoverage = 1
	for setting, coverage := range coverages {
		r.trueGain, r.leastCoverage = max(r.trueGain, gainOf(truths[setting])), min(r.leastCoverage, coverage)
		r.coverage += coverage / float64(len(coverages))
	}
	return r, nil
}
