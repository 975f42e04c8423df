package main

import (
	"context"
	"errors"
	"slices"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/parallel"
)

// A trial is what compare makes of one table with its default lists.
type trial struct {
	verdict.Verdict
	intervals [][2]float64 // Of each candidate.
}

func (s scenario) try(ctx context.Context, seed uint64, number int) (trial, error) {
	problem, truth := s.draw(random.New(seed, "simulate "+s.name, s.cols, number))
	labels, ks := dataset.Labels{truth}, []int{1, 3, 5, 7, 11}
	resamples := bootstrap.Draw(ctx, bootstrap.Order(ctx, problem.Rows, labels, problem.Groups), seed)
	contest := verdict.Contest{Measure: s.measure, Truth: truth}
	var t trial
	tables, foldOf, err := s.narrow(ctx, problem, truth, seed)
	if err != nil {
		return t, err
	}
	for _, scaling := range []scale.Method{scale.ZScore, scale.MinMax, scale.None} {
		err := searchAll(ctx, tables, problem.Groups, foldOf, scaling, append(metric.PaperNorms(), metric.Cosine), ks, labels, func(lists *knn.Lists, results score.Results) error {
			estimates, err := resamples.Estimates(ctx, s.measure, labels, results, lists.Voters)
			for i, estimate := range estimates {
				contest.Candidates = append(contest.Candidates, candidate(lists, results[i]))
				t.intervals = append(t.intervals, [2]float64{estimate.Low, estimate.High})
			}
			return err
		})
		if err != nil {
			return t, err
		}
	}
	usual := verdict.Default(s.rows)
	err = searchAll(ctx, []*matrix.Dense{problem.Rows}, problem.Groups, make([]uint8, s.rows), usual.Scaling, []metric.Distance{usual.Distance}, []int{usual.K}, labels,
		func(lists *knn.Lists, results score.Results) (err error) {
			contest.Default = candidate(lists, results[0])
			t.Verdict, err = contest.Judge(ctx, resamples)
			return err
		})
	return t, err
}

// narrow returns the table that each fold sees, and each row's fold.
func (s scenario) narrow(ctx context.Context, p knn.Problem, truth dataset.Label, seed uint64) (tables []*matrix.Dense, foldOf []uint8, err error) {
	if s.forward == 0 {
		return []*matrix.Dense{p.Rows}, make([]uint8, s.rows), nil
	}
	foldOf = split.Deal(ctx, p.Rows, truth, p.Groups, seed)
	picked, err := prereduce.InFolds(ctx, reduce.Options{Method: reduce.Forward, Dims: s.forward}, p.Rows, truth, foldOf)
	for _, columns := range picked {
		tables = append(tables, matrix.SelectColumns(p.Rows, columns))
	}
	return tables, foldOf, err
}

// searchAll scales each fold's table, and visits the lists and results of each distance.
func searchAll(ctx context.Context, tables []*matrix.Dense, groups dataset.Groups, foldOf []uint8, scaling scale.Method, distances []metric.Distance, ks []int, labels dataset.Labels, visit func(*knn.Lists, score.Results) error) error {
	problems, parts := make([]knn.Problem, len(tables)), make([][]*knn.Lists, len(distances))
	for fold, table := range tables {
		problems[fold] = knn.Problem{Rows: scale.Fit(ctx, scaling, table).Apply(ctx, table), Groups: groups}
		searches, err := knn.Search(ctx, problems[fold], distances, slices.Max(ks), knn.Options{})
		if err != nil {
			return err
		}
		for i, lists := range searches {
			parts[i] = append(parts[i], lists)
		}
	}
	for _, lists := range parts {
		_, results, err := vote.InFolds(ctx, lists, problems, foldOf, []knn.TieRule{knn.Shared}, ks, labels)
		if err != nil {
			return err
		}
		if err := visit(knn.Join(lists, foldOf), results); err != nil {
			return err
		}
	}
	return nil
}

func candidate(lists *knn.Lists, result score.Result) verdict.Candidate {
	return verdict.Candidate{Outcomes: result.Outcomes, Voters: func() (bootstrap.Voters, error) {
		return func(dst []int32, row int) []int32 { return lists.Voters(dst, row, result.K) }, nil
	}}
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
