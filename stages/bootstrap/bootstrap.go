// Package bootstrap is the stage that gives each accuracy a 95% interval.
package bootstrap

import (
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline/task"
)

// Spec finds the intervals of one score task. Tasks with the same Units and Seed
// meet the same resamples.
type Spec struct {
	Results task.Input[score.Results]
	Lists   task.Input[*knn.Lists]
	Labels  task.Input[dataset.Labels]
	Units   task.Input[*bootstrap.Units] // From the data set's Order task.
	Seed    uint64
}

// Row is the interval of one setting's accuracy.
type Row struct {
	Task     int     `db:"task"`
	Ties     string  `db:"ties"`
	K        int     `db:"k"`
	Distance string  `db:"distance"`
	Low      float64 `db:"ci_low"`
	High     float64 `db:"ci_high"`
	Widening float64 `db:"widening"`
}

func (Row) Table() string { return "knn_intervals" }

func (Spec) Stage() string { return "bootstrap" }

func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	results := s.Results.Read(in)
	lists := s.Lists.Read(in)
	labels := s.Labels.Read(in)
	units := s.Units.Read(in)
	if in.Err != nil {
		return in.Err
	}
	estimates, err := bootstrap.Draw(ctx, units, s.Seed).Estimates(ctx, score.Accuracy, labels, results, lists.Voters)
	if err != nil {
		return err
	}
	rows := make([]Row, len(results))
	for i, result := range results {
		rows[i] = Row{
			Task: result.Label + 1, Ties: result.Ties, K: result.K, Distance: lists.Distance.String(),
			Low: estimates[i].Low, High: estimates[i].High, Widening: estimates[i].Widening,
		}
	}
	task.Insert(ctx, rows...)
	return nil
}
