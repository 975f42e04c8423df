package main

import (
	"context"
	"errors"
	"math"
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/parallel"
)

// try returns what compare makes of one table, with an interval for every setting.
func (s scenario) try(ctx context.Context, seed uint64, number int) (compare.Finding, error) {
	p, truth := s.draw(random.New(seed, "simulate "+s.name, s.cols, number))
	o := compare.Defaults()
	o.Measure, o.Seed, o.Leaders = s.measure, seed, math.MaxInt
	if s.forward > 0 {
		o.FoldOf = split.Deal(ctx, p.Rows, truth, p.Groups, seed)
		picked, err := prereduce.InFolds(ctx, reduce.Options{Method: reduce.Forward, Dims: s.forward}, p.Rows, truth, o.FoldOf)
		if err != nil {
			return compare.Finding{}, err
		}
		for _, columns := range picked {
			o.Folds = append(o.Folds, matrix.SelectColumns(p.Rows, columns))
		}
	}
	found, err := compare.Run(ctx, p.Rows, truth, p.Groups, o)
	found.Tried = nil // A thousand tables' lists would fill the memory.
	return found, err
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
	trials, errs := make([]compare.Finding, tables), make([]error, tables)
	parallel.For(ctx, tables, func(i int) { trials[i], errs[i] = s.try(ctx, seed, i) })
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
		for place, i := range t.Ranking {
			if t.Leaders[place].Low <= truths[i] && truths[i] <= t.Leaders[place].High {
				coverages[i] += each
				r.coverage += each / float64(len(truths))
			}
		}
	}
	r.leastCoverage = slices.Min(coverages)
	return r, nil
}
