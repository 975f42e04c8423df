package compare

import (
	"cmp"
	"context"
	"slices"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/data/copies"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/parallel"
)

// Folds holds a step that reads labels, fitted once without each fold. A row is scored
// under the fit that never saw its fold, by all other rows. The zero value is no such step.
type Folds struct {
	Of      []uint8 // Each row's fold.
	Columns [split.Folds][]int
	Maps    [split.Folds]*learn.Map
}

// PickInFolds fits a reduction that keeps columns. No such method depends on their scales.
func PickInFolds(ctx context.Context, t dataset.Table, reduction reduce.Options, seed uint64) (f Folds, err error) {
	label := prereduce.Joint(t.Labels)
	f.Of = split.Deal(ctx, t.Features, label, t.Groups, seed)
	f.Columns, err = prereduce.InFolds(ctx, reduction, t.Features, label, f.Of)
	return f, err
}

// DealForLearning returns each row's fold. A group stays in one, and so do equal rows,
// even where they may vote for each other.
func DealForLearning(ctx context.Context, t dataset.Table, seed uint64) []uint8 {
	groups, _ := copies.Resolve(ctx, t.Features, nil, t.Groups, copies.Group)
	return split.Deal(ctx, t.Features, t.Labels[0], groups, seed)
}

// LearnInFolds fits a learner to a scaled table.
func LearnInFolds(ctx context.Context, scaled dataset.Table, method learn.Method, foldOf []uint8) (Folds, error) {
	f := Folds{Of: foldOf}
	learner, err := learn.New(ctx, method, scaled)
	if err != nil {
		return f, err
	}
	var errs [split.Folds]error
	parallel.For(ctx, split.Folds, func(fold int) {
		f.Maps[fold], errs[fold] = learner.Fit(ctx, func(row int32) bool { return int(foldOf[row]) != fold })
	})
	return f, cmp.Or(errs[:]...)
}

// ColumnShares returns the mean over folds of each column's share of a learned distance, in the
// user's order. It is nil without a learner.
func (f Folds) ColumnShares(origin dataset.Origin) (shares []float64) {
	for _, m := range f.Maps {
		if m == nil || m.Shares == nil {
			continue
		}
		if shares == nil {
			shares = make([]float64, len(m.Shares))
		}
		for j, share := range m.Shares {
			shares[origin.Columns[j]] += share / split.Folds
		}
	}
	return shares
}

// Sample returns the problem of finding the neighbours of a table's first rows among all.
func Sample(t dataset.Table, rows int) knn.Problem {
	return knn.Problem{Rows: t.Features, Groups: t.Groups}.Leading(rows)
}

// A Visit takes the neighbours of some rows, with the problem that they answer.
type Visit func(context.Context, *knn.Lists, knn.Problem) error

// Search visits the neighbours of a table's first rows, a fold at a time.
func (f Folds) Search(ctx context.Context, t dataset.Table, rows int, distance metric.Distance, rules []score.Rule, visit Visit) (err error) {
	search := func(p knn.Problem) error {
		lists, err := knn.Search(ctx, p, []metric.Distance{distance}, score.Depth(rules...), knn.Options{})
		if err != nil {
			return err
		}
		return visit(ctx, lists[0], p)
	}
	if f.Of == nil {
		return search(Sample(t, rows))
	}
	for fold := 0; fold < split.Folds && err == nil; fold++ {
		p := knn.Problem{Groups: t.Groups, Subset: slices.DeleteFunc(indices.Below[int32](rows), func(row int32) bool { return int(f.Of[row]) != fold })}
		if len(p.Subset) == 0 {
			continue
		}
		if f.Maps[fold] == nil {
			p.Rows = matrix.SelectColumns(t.Features, f.Columns[fold])
		} else if p.Rows, err = f.Maps[fold].Apply(ctx, t.Features); err != nil {
			return err
		}
		err = search(p)
	}
	return err
}
