package compare

import (
	"context"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// Options says which settings Run tries, and how it judges them.
type Options struct {
	Scalings  []scale.Method
	Distances []metric.Distance
	Ks        []int // Rising, without repeats.
	Measure   score.Measure
	Seed      uint64
	Leaders   int // As in Contest.
	// Folds, if given, are the table as each fold sees it, and FoldOf is each row's fold.
	Folds  []*matrix.Dense
	FoldOf []uint8
}

// Defaults returns the settings that are tried unless others are named.
func Defaults() Options {
	return Options{
		Scalings:  []scale.Method{scale.None, scale.ZScore, scale.MinMax},
		Distances: append(metric.PaperNorms(), metric.Cosine),
		Ks:        []int{1, 3, 5, 7, 11},
		Measure:   score.Accuracy, Seed: 1, Leaders: 5,
	}
}

// Run scales, searches and scores a table under every setting, and judges them.
func Run(ctx context.Context, rows *matrix.Dense, truth dataset.Label, groups dataset.Groups, o Options) (f Finding, err error) {
	labels := dataset.Labels{truth}
	scaled := func(table *matrix.Dense, scaling scale.Method) knn.Problem {
		return knn.Problem{Rows: scale.Fit(ctx, scaling, table).Apply(ctx, table), Groups: groups}
	}
	if o.Folds == nil {
		o.Folds, o.FoldOf = []*matrix.Dense{rows}, make([]uint8, rows.Rows)
	}
	c := Contest{Measure: o.Measure, Ties: knn.Shared, Truth: truth, Leaders: o.Leaders}
	for _, scaling := range o.Scalings {
		problems, searches := make([]knn.Problem, len(o.Folds)), make([][]*knn.Lists, len(o.Distances))
		for fold, table := range o.Folds {
			problems[fold] = scaled(table, scaling)
			found, err := knn.Search(ctx, problems[fold], o.Distances, slices.Max(o.Ks), knn.Options{})
			if err != nil {
				return f, err
			}
			for i, lists := range found {
				searches[i] = append(searches[i], lists)
			}
		}
		for i, byFold := range searches {
			_, results, err := vote.InFolds(ctx, byFold, problems, o.FoldOf, []knn.TieRule{c.Ties}, o.Ks, labels)
			if err != nil {
				return f, err
			}
			for _, result := range results {
				setting := verdict.Setting{Scaling: scaling, Distance: o.Distances[i], K: result.K}
				c.Tried = append(c.Tried, Entrant{setting, result.Outcomes, func() (*knn.Lists, error) { return knn.Join(byFold, o.FoldOf), nil }})
			}
		}
	}
	SortPlainestFirst(c.Tried)
	usual := verdict.Default(rows.Rows)
	problem := scaled(rows, usual.Scaling)
	lists, err := knn.Search(ctx, problem, []metric.Distance{usual.Distance}, usual.K, knn.Options{})
	if err != nil {
		return f, err
	}
	c.Baseline = Baseline{usual, problem, lists[0]}
	return c.Judge(ctx, bootstrap.Draw(ctx, bootstrap.Order(ctx, rows, labels, groups), o.Seed))
}
