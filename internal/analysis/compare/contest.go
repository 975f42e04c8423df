// Package compare finds the setting under which nearest neighbours predict a table's label
// best, and says whether its gain is real.
//
// Options become a Plan of searches. A Contest scores each by leave-one-out, and Judge
// ranks the settings and tests the best. Fit makes the winner a Model for new rows. Contest.Run
// takes those steps in memory; the pipeline's stages take the same ones, and cache each.
package compare

import (
	"cmp"
	"context"
	"slices"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/parallel"
)

// A Contest is a plan on a table.
type Contest struct {
	Plan
	Table dataset.Table  // Arranged, if the plan asks for that.
	Units *dataset.Units // Of the rows that are scored, which are the table's first.
	// FoldOf holds the folds for learners, if the plan has any.
	FoldOf []uint8
}

// NewContest checks a table, and readies it for a plan.
func NewContest(ctx context.Context, t dataset.Table, p Plan) (Contest, error) {
	if err := cmp.Or(score.Check(t.Labels, t.Groups, p.LargestK()), metric.CheckCells(t.Features, p.Unscaled()...)); err != nil {
		return Contest{}, err
	}
	if p.Arranges() {
		t = dataset.Arrange(ctx, t, p.Seed)
	}
	c := Contest{Plan: p, Table: t, Units: UnitsOf(ctx, t, p.Rows)}
	if p.Learns() {
		c.FoldOf = DealForLearning(ctx, t, p.Seed)
	}
	return c, nil
}

// UnitsOf numbers the groups, or else the rows, among a table's first rows.
func UnitsOf(ctx context.Context, t dataset.Table, rows int) *dataset.Units {
	t = t.Head(rows)
	return dataset.Order(ctx, t.Features, t.Labels, t.Groups)
}

// An Entry is a setting with what it made of one label.
type Entry struct {
	Search
	score.Result
}

// Setting returns the entry's.
func (e Entry) Setting() Setting { return Setting{e.Search, e.Rule} }

// Tried is the results of one search, with its fits if it reads labels.
type Tried struct {
	Search
	Results []score.Result
	Folds   Folds
}

// Run holds the whole contest, and returns the finding on the first label.
func (c Contest) Run(ctx context.Context) (Finding, error) {
	dropped, err := c.Screen(ctx)
	if err != nil {
		return Finding{}, err
	}
	tried, err := c.try(ctx, slices.DeleteFunc(slices.Clone(c.Searches), dropped.Has))
	if err != nil {
		return Finding{}, err
	}
	return c.Judge(ctx, 0, tried, nil)
}

// try scores some searches. Those in one space that reads no label share a pass.
func (c Contest) try(ctx context.Context, searches []Search) ([]Tried, error) {
	var spaces []Space
	for _, s := range searches {
		spaces = append(spaces, s.Space)
	}
	spaces = distinct(spaces)
	tried, errs := make([][]Tried, len(spaces)), make([]error, len(spaces))
	parallel.For(ctx, len(spaces), func(i int) {
		for _, s := range searches {
			if s.Space == spaces[i] {
				tried[i] = append(tried[i], Tried{Search: s})
			}
		}
		errs[i] = c.tryInSpace(ctx, spaces[i], tried[i])
	})
	return slices.Concat(tried...), cmp.Or(errs...)
}

func (c Contest) tryInSpace(ctx context.Context, space Space, tried []Tried) error {
	t, err := Unsupervised(ctx, c.Table, space)
	if err != nil {
		return err
	}
	var folds Folds
	lists := make([]*knn.Lists, len(tried))
	switch {
	case space.Learner != learn.None:
		folds, err = LearnInFolds(ctx, t, space.Learner, c.FoldOf)
	case space.ReadsLabels():
		folds, err = PickInFolds(ctx, c.Table, space.Reduction, c.Seed)
	default:
		distances := make([]metric.Distance, len(tried))
		for i := range tried {
			distances[i] = tried[i].Distance
		}
		lists, err = knn.Search(ctx, Sample(t, len(c.Units.Of)), distances, c.Depth(), knn.Options{})
	}
	for i := 0; i < len(tried) && err == nil; i++ {
		tried[i].Folds = folds
		tried[i].Results, err = Scoring{t, c.Units, c.JobOf(tried[i].Search), tried[i].Distance, lists[i], folds}.Run(ctx)
	}
	return err
}

// Unsupervised takes those steps of a space that read no label.
func Unsupervised(ctx context.Context, t dataset.Table, space Space) (dataset.Table, error) {
	t.Features = scale.Fit(ctx, space.Scaling, t.Features, t.Widths...).Apply(ctx, t.Features)
	if space.Reduction == (reduce.Options{}) || space.ReadsLabels() {
		return t, nil
	}
	reduced, err := prereduce.Fit(ctx, space.Reduction, t.Features, nil)
	t.Features, t.Widths = reduced.Rows, nil
	return t, err
}

// A Scoring is all that it takes to score one search.
type Scoring struct {
	Table    dataset.Table // After the steps that read no label.
	Units    *dataset.Units
	Job      score.Job
	Distance metric.Distance
	Lists    *knn.Lists // The neighbours of the scored rows, if they are known.
	Folds    Folds
}

// Run returns a result for each label and rule, less the rules whose k is beyond the other rows.
func (s Scoring) Run(ctx context.Context) ([]score.Result, error) {
	s.Job.Rules = slices.DeleteFunc(slices.Clone(s.Job.Rules), func(r score.Rule) bool { return r.K >= s.Table.Features.Rows })
	scorer, rows := score.NewScorer(s.Job, s.Table.Labels, s.Units), len(s.Units.Of)
	var err error
	if s.Lists != nil {
		err = scorer.Add(ctx, s.Lists, Sample(s.Table, rows))
	} else {
		err = s.Folds.Search(ctx, s.Table, rows, s.Distance, s.Job.Rules, scorer.Add)
	}
	if err != nil {
		return nil, err
	}
	return scorer.Finish(ctx)
}
