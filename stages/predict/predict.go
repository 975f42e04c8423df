// Package predict is the stage that labels new rows with a chosen setting.
package predict

import (
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// Predicted is the stage's output.
var Predicted = task.NewPort[Predictions]("predictions")

// Spec labels NewRows by the votes of Rows. Both are still to be scaled, unless
// the setting has a reduction: then they have been scaled and reduced.
type Spec struct {
	Setting       task.Input[verdict.Setting]
	Rows, NewRows task.Input[*matrix.Dense]
	Labels        task.Input[dataset.Labels]
	// NewLabels may be empty. Its classes start with those of Labels, and -1 is no class.
	NewLabels task.Input[dataset.Labels]
}

// Predictions holds what the vote made of each new row.
type Predictions struct {
	Winners [][]int32      // The classes with most votes, rising.
	Shares  []float64      // The share of the votes that each winner got.
	Scores  *score.Summary // On the rows that have a class; nil if none has.
}

// Row is the scores on the new rows that have a class.
type Row struct {
	N                int     `db:"n"`
	Accuracy         float64 `db:"accuracy"`
	BalancedAccuracy float64 `db:"balanced_accuracy"`
	MacroF1          float64 `db:"macro_f1"`
}

func (Row) Table() string { return "knn_holdouts" }

func (Spec) Stage() string { return "predict" }

// Run scales both sets of rows as the first, searches and counts the votes.
func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	setting := s.Setting.Read(in)
	rows := s.Rows.Read(in)
	newRows := s.NewRows.Read(in)
	labels := s.Labels.Read(in)
	newLabels := s.NewLabels.Read(in)
	if in.Err != nil {
		return in.Err
	}
	var scaler scale.Scaler
	if setting.Reduction == "" {
		scaler = scale.Fit(ctx, setting.Scaling, rows)
	}
	problem := knn.Problem{Rows: scaler.Apply(ctx, rows), Queries: scaler.Apply(ctx, newRows)}
	lists, err := knn.Search(ctx, problem, []metric.Distance{setting.Distance}, setting.K, knn.Options{
		Progress: ctx.ProgressShare,
	})
	if err != nil {
		return err
	}

	truth, placeOf := labelled(newLabels)
	tally := vote.NewTally(truth)
	p := Predictions{Winners: make([][]int32, newRows.Rows), Shares: make([]float64, newRows.Rows)}
	err = lists[0].Ballots(ctx, problem, knn.Shared, []int{setting.K}, labels[:1], func(ballot knn.Ballot) {
		row := ballot.Query
		p.Winners[row] = vote.Winners(nil, ballot.Votes)
		for _, v := range ballot.Votes {
			p.Shares[row] = max(p.Shares[row], v.Weight/float64(setting.K))
		}
		if len(placeOf) > 0 && placeOf[row] >= 0 {
			ballot.Query = placeOf[row]
			tally.Add(ballot)
		}
	})
	if err != nil {
		return err
	}
	if len(truth.ClassOf) > 0 {
		summary, _ := tally.Finish(score.Setting{K: setting.K, Ties: string(knn.Shared)})
		p.Scores = &summary
		task.Insert(ctx, Row{summary.N, summary.Accuracy, summary.BalancedAccuracy, summary.MacroF1})
	}
	Predicted.Put(ctx, p)
	return nil
}

// labelled returns the label of the rows that have a class, and each row's place
// among them or -1.
func labelled(labels dataset.Labels) (truth dataset.Label, placeOf []int) {
	if len(labels) == 0 {
		return truth, nil
	}
	truth.Classes, placeOf = labels[0].Classes, make([]int, len(labels[0].ClassOf))
	for row, class := range labels[0].ClassOf {
		if placeOf[row] = -1; class >= 0 {
			placeOf[row], truth.ClassOf = len(truth.ClassOf), append(truth.ClassOf, class)
		}
	}
	return truth, placeOf
}
