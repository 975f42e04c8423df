package compare

import (
	"context"
	"slices"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// A Model is a setting fitted to all rows of a table. It holds those rows. A new row takes
// the steps from Features to Learned that are not nil, and then its neighbours vote.
type Model struct {
	Setting  Setting
	Features []int // The order that the features are put in.
	Scaler   scale.Scaler
	Reduced  *reduce.Model
	Learned  *learn.Map
	Rows     *matrix.Dense // After the same steps.
	Label    dataset.Label
}

// Fit fits a setting to a contest's table. Its reduction must be one that places new rows.
func Fit(ctx context.Context, t dataset.Table, s Setting) (*Model, error) {
	m := &Model{Setting: s, Features: t.Origin.Features, Scaler: scale.Fit(ctx, s.Scaling, t.Features, t.Widths...), Label: t.Labels[0]}
	t.Features = m.Scaler.Apply(ctx, t.Features)
	switch m.Rows = t.Features; {
	case s.Learner != learn.None:
		learner, err := learn.New(ctx, s.Learner, t)
		if err != nil {
			return nil, err
		}
		if m.Learned, err = learner.Fit(ctx, func(int32) bool { return true }); err != nil {
			return nil, err
		}
		m.Rows, err = m.Learned.Apply(ctx, t.Features)
		return m, err
	case s.Reduction != reduce.Options{}:
		reduced, err := prereduce.Fit(ctx, s.Reduction, t.Features, t.Labels)
		m.Rows, m.Reduced = reduced.Rows, reduced.Model
		return m, err
	}
	return m, nil
}

// Transform returns new rows as the model measures them.
func (m *Model) Transform(ctx context.Context, x *matrix.Dense) (*matrix.Dense, error) {
	if m.Features != nil {
		x = matrix.SelectColumns(x, m.Features)
	}
	switch x = m.Scaler.Apply(ctx, x); {
	case m.Learned != nil:
		return m.Learned.Apply(ctx, x)
	case m.Reduced != nil:
		dense, err := x.ExpandedFor("a reduction")
		if err != nil {
			return nil, err
		}
		return m.Reduced.Apply(ctx, dense)
	}
	return x, nil
}

// Predict lets the model's rows vote on new ones, whose features are in the user's order.
func (m *Model) Predict(ctx context.Context, x *matrix.Dense) (Predictions, error) {
	queries, err := m.Transform(ctx, x)
	if err != nil {
		return nil, err
	}
	p, rule := knn.Problem{Rows: m.Rows, Queries: queries}, m.Setting.Rule
	rule.Ties = knn.Shared
	lists, err := knn.Search(ctx, p, []metric.Distance{m.Setting.Distance}, score.Depth(rule), knn.Options{})
	if err != nil {
		return nil, err
	}
	predictions := make(Predictions, x.Rows)
	return predictions, predictions.filler(rule, m.Label)(ctx, lists[0], p)
}

// Predictions holds, for each row, the probability of each class that got a vote. For a
// numeric target it holds one vote, whose weight is the predicted number.
type Predictions [][]knn.Vote

func (p Predictions) filler(rule score.Rule, label dataset.Label) Visit {
	return func(ctx context.Context, lists *knn.Lists, problem knn.Problem) error {
		return score.Cast(ctx, lists, problem, []score.Rule{rule}, dataset.Labels{label}, func(_ int, b knn.Ballot) {
			votes := make([]knn.Vote, len(b.Votes))
			for i, vote := range b.Votes {
				votes[i] = knn.Vote{Class: vote.Class, Weight: vote.Weight / b.Total}
			}
			slices.SortFunc(votes, func(a, b knn.Vote) int { return int(a.Class - b.Class) })
			p[problem.RowOf(b.Query)] = votes
		})
	}
}

// Class returns the class to predict for a row, and all that have as many votes. Of those it
// takes the commonest by the known rows' counts, and then the first.
func (p Predictions) Class(row int, counts []int) (chosen int32, winners []int32) {
	winners = score.Winners(nil, p[row])
	return slices.MaxFunc(winners, func(a, b int32) int { return counts[a] - counts[b] }), winners
}

// Score scores the rows that have a label: a class from 0, or a number. It reports whether any has.
func (p Predictions) Score(truth dataset.Label) (s score.Summary, scored bool) {
	var labelled []int32
	for row, class := range truth.ClassOf {
		if class >= 0 {
			labelled = append(labelled, int32(row))
		}
	}
	if labelled == nil {
		return s, false
	}
	tally := score.NewTally(dataset.Labels{truth}.Select(labelled)[0])
	for place, row := range labelled {
		tally.Add(place, knn.Ballot{Votes: p[row], Total: 1})
	}
	return tally.Finish(), true
}
