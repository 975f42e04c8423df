package compare

import (
	"cmp"
	"context"
	"slices"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// A Finding is the verdict on one label. Scores are in the measure's own unit, and a gain
// is positive where the winner is better.
type Finding struct {
	Ranked   []Entry // Best first. Of settings that do alike, the plainer comes first.
	Baseline Entry
	// Corrected estimates the winner's score on new rows.
	Corrected          float64
	Gain, GainLow      float64
	BaselineP, SignalP float64
	P                  float64 // The larger of those two.
	Chance             float64 // The score of the best guess that ignores the features.
	Parts              Parts
	// Norms holds the norms that were tried with no learner, under the scaling that has most.
	Norms []Norm
	// ColumnShares has each column's share of the best learned distance, whose learner is SharesOf.
	ColumnShares []float64
	SharesOf     Search
	Folds        Folds // The winner's.
}

// Significant reports whether the winner's gain is more than luck.
func (f Finding) Significant() bool { return f.P <= verdict.Level }

// Parts splits the gain, by turning the baseline into the winner in this order. They add up to it.
type Parts struct {
	K        float64 // With the way to vote.
	Scaling  float64
	P        float64
	Learning float64 // Or reducing.
}

// A Norm is what choosing k under one norm gives.
type Norm struct {
	Scaling  scale.Method
	Distance metric.Distance
	Score    float64
	Tied     bool // It cannot be told from the best norm.
}

// Judge ranks the settings that were tried on a label, and tests the best. It scores the few
// others that it needs. baselineLists may be nil, or hold the baseline's neighbours.
func (c Contest) Judge(ctx context.Context, label int, tried []Tried, baselineLists *knn.Lists) (f Finding, err error) {
	entries := c.entries(label, tried)
	others := &references{c, label, slices.Clone(entries), baselineLists}
	c.Baseline.K = min(c.Baseline.K, c.Table.Features.Rows-1)
	if f.Baseline, err = others.entry(ctx, c.Baseline); err != nil {
		return f, err
	}
	v := verdict.Judge(evidenceOf(entries), f.Baseline.Evidence, c.Seed)
	for _, i := range v.Ranking {
		f.Ranked = append(f.Ranked, entries[i])
	}
	winner, unit := f.Ranked[0], f.Baseline.Unit
	size := max(unit, -unit)
	f.Corrected, f.Gain, f.GainLow, f.BaselineP, f.SignalP, f.P = v.Corrected*unit, v.Gain*size, v.GainLow*size, v.BaselineP, v.SignalP, v.P()
	f.Chance, f.Norms = score.Chance(c.Measure, c.Table.Head(len(c.Units.Of)).Labels[label]), c.norms(entries, winner.Space)
	foldsOf := func(s Search) Folds {
		return tried[slices.IndexFunc(tried, func(t Tried) bool { return t.Search == s })].Folds
	}
	f.Folds = foldsOf(winner.Search)
	if i := slices.IndexFunc(f.Ranked, func(e Entry) bool { return e.Learner != learn.None }); i >= 0 {
		f.SharesOf = f.Ranked[i].Search
		f.ColumnShares = foldsOf(f.SharesOf).ColumnShares(c.Table.Origin)
	}
	f.Parts, err = others.parts(ctx, f.Baseline, winner)
	return f, err
}

// entries returns a label's settings under the verdict's tie rule, the plainest first.
func (c Contest) entries(label int, tried []Tried) (entries []Entry) {
	for _, t := range tried {
		for _, result := range t.Results {
			if result.Label == label && result.Ties == c.Baseline.Ties {
				entries = append(entries, Entry{t.Search, result})
			}
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return plainer(a.Setting(), b.Setting()) })
	return entries
}

func evidenceOf(entries []Entry) []verdict.Evidence {
	evidence := make([]verdict.Evidence, len(entries))
	for i, e := range entries {
		evidence[i] = e.Evidence
	}
	return evidence
}

// norms answers the norms paper's question for this table.
func (c Contest) norms(entries []Entry, preferred Space) []Norm {
	bySpace := make(map[Space][]Entry)
	var most Space
	for _, e := range entries {
		if e.Learner == learn.None && e.Distance.Exponent() != nil {
			if bySpace[e.Space] = append(bySpace[e.Space], e); len(bySpace[e.Space]) > len(bySpace[most]) {
				most = e.Space
			}
		}
	}
	if preferred.Learner = learn.None; len(bySpace[preferred]) == len(bySpace[most]) {
		most = preferred
	}
	var norms []Norm
	var families [][]verdict.Evidence
	for _, e := range slices.SortedStableFunc(slices.Values(bySpace[most]), func(a, b Entry) int { return cmp.Compare(a.Distance.P, b.Distance.P) }) {
		if len(norms) == 0 || norms[len(norms)-1].Distance != e.Distance {
			norms, families = append(norms, Norm{Scaling: e.Scaling, Distance: e.Distance}), append(families, nil)
		}
		families[len(norms)-1] = append(families[len(norms)-1], e.Evidence)
	}
	if len(norms) < 2 {
		return nil
	}
	scores, tied := verdict.Tied(families, c.Seed)
	for i := range norms {
		norms[i].Score, norms[i].Tied = scores[i]*entries[0].Unit, tied[i]
	}
	return norms
}

// references gives the entry of any setting that reads no label, whether it was tried or not.
type references struct {
	Contest
	label         int
	known         []Entry
	baselineLists *knn.Lists
}

func (r *references) entry(ctx context.Context, s Setting) (Entry, error) {
	if i := slices.IndexFunc(r.known, func(e Entry) bool { return e.Setting() == s }); i >= 0 {
		return r.known[i], nil
	}
	scoring := Scoring{Units: r.Units, Job: r.Job, Distance: s.Distance}
	if scoring.Job.Rules = []score.Rule{s.Rule}; s.Search == r.Baseline.Search && r.baselineLists != nil && score.Depth(s.Rule) <= r.baselineLists.Depth {
		scoring.Lists = r.baselineLists
	}
	var err error
	if scoring.Table, err = Unsupervised(ctx, r.Table, s.Space); err != nil {
		return Entry{}, err
	}
	results, err := scoring.Run(ctx)
	if err != nil {
		return Entry{}, err
	}
	r.known = append(r.known, Entry{s.Search, results[r.label]})
	return r.known[len(r.known)-1], nil
}

func (r *references) parts(ctx context.Context, baseline, winner Entry) (parts Parts, err error) {
	space, previous := Space{Scaling: winner.Scaling}, baseline
	for _, step := range []struct {
		part   *float64
		search Search
	}{
		{&parts.K, baseline.Search}, {&parts.Scaling, Search{space, baseline.Distance}}, {&parts.P, Search{space, winner.Distance}}, {&parts.Learning, winner.Search},
	} {
		next, err := r.entry(ctx, Setting{step.search, winner.Rule})
		if ctx.Err() != nil {
			return parts, ctx.Err()
		} else if err != nil { // A distance refuses the scaling's negative cells, so the next part covers both.
			continue
		}
		if *step.part = next.Score - previous.Score; baseline.Unit < 0 {
			*step.part = previous.Score - next.Score
		}
		previous = next
	}
	return parts, nil
}

// HeldOut returns what a setting predicts for each scored row from the others. folds is
// that of its Finding.
func HeldOut(ctx context.Context, t dataset.Table, rows int, s Setting, folds Folds) (Predictions, error) {
	t, err := Unsupervised(ctx, t, s.Space)
	if err != nil {
		return nil, err
	}
	predictions := make(Predictions, rows)
	return predictions, folds.Search(ctx, t, rows, s.Distance, []score.Rule{s.Rule}, predictions.filler(s.Rule, t.Labels[0]))
}
