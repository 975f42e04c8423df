// Package verdict is the stage that picks a data set's best setting, and says
// whether it really beats the plain default.
package verdict

import (
	"sync"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

var (
	// Chosen holds the best setting for the first label.
	Chosen = task.NewPort[verdict.Setting]("chosen")
	// Outcomes holds what that setting made of each row.
	Outcomes = task.NewPort[score.Outcomes]("outcomes")
)

// Spec judges the settings of one data set under one tie rule.
type Spec struct {
	Tried []Search
	// The default is scored here, so that it shows in no view unless it was asked for.
	DefaultMatrix task.Input[*matrix.Dense]
	DefaultLists  task.Input[*knn.Lists]
	Labels        task.Input[dataset.Labels]
	Groups        task.Input[dataset.Groups] // Optional.
	Units         task.Input[*bootstrap.Units]
	Measure       score.Measure
	Ties          knn.TieRule
	Seed          uint64
}

// Search is one scaling, reduction and distance, with the results of each k.
type Search struct {
	Scaling   scale.Method
	Reduction string
	Distance  metric.Distance
	Lists     task.Input[*knn.Lists]
	Results   task.Input[score.Results]
}

func (Spec) Stage() string { return "verdict" }

func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	rows := s.DefaultMatrix.Read(in)
	lists := s.DefaultLists.Read(in)
	labels := s.Labels.Read(in)
	groups := s.Groups.Read(in)
	units := s.Units.Read(in)
	if in.Err != nil {
		return in.Err
	}
	baseline := compare.Baseline{Setting: verdict.Default(rows.Rows), Problem: knn.Problem{Rows: rows, Groups: groups}, Lists: lists}
	tried, err := s.entrants(ctx, len(labels))
	if err != nil {
		return err
	}
	resamples := bootstrap.Draw(ctx, units, s.Seed)
	for label, truth := range labels {
		contest := compare.Contest{Measure: s.Measure, Ties: s.Ties, Truth: truth, Tried: tried[label], Baseline: baseline, Leaders: compare.Defaults().Leaders}
		found, err := contest.Judge(ctx, resamples)
		if err != nil {
			return err
		}
		best := tried[label][found.Ranking[0]]
		s.insert(ctx, label, found)
		insertConfusion(ctx, label, truth, best.Outcomes)
		if label == 0 {
			Chosen.Put(ctx, best.Setting)
			Outcomes.Put(ctx, best.Outcomes)
		}
	}
	return nil
}

// entrants returns each label's settings, the plainest first.
func (s Spec) entrants(ctx *task.Context, labels int) ([][]compare.Entrant, error) {
	tried := make([][]compare.Entrant, labels)
	for _, search := range s.Tried {
		results, err := search.Results.Load(ctx)
		if err != nil {
			return nil, err
		}
		lists := sync.OnceValues(func() (*knn.Lists, error) { return search.Lists.Load(ctx) })
		for _, result := range results {
			if result.Ties == string(s.Ties) {
				setting := verdict.Setting{Scaling: search.Scaling, Distance: search.Distance, K: result.K, Reduction: search.Reduction}
				tried[result.Label] = append(tried[result.Label], compare.Entrant{Setting: setting, Outcomes: result.Outcomes, Lists: lists})
			}
		}
	}
	for _, entrants := range tried {
		compare.SortPlainestFirst(entrants)
	}
	return tried, nil
}
