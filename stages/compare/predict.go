package compare

import (
	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline/task"
)

var (
	// Model is the output of Refit. It is nil after a reduction that cannot place new rows.
	Model = task.NewPort[*compare.Model]("model")
	// Predictions is the output of Predict and of HeldOut, in the user's order of rows.
	Predictions = task.NewPort[compare.Predictions]("predictions")
)

// Refit fits the chosen setting to all rows.
type Refit struct {
	Table
	Names   task.Input[dataset.Names]
	Setting task.Input[compare.Setting]
}

type refitRow struct {
	Method string `db:"method"`
	Dims   int    `db:"dims"`
}

func (refitRow) Table() string { return "refitted" }

type keptRow struct {
	Position int    `db:"position"`
	Feature  int    `db:"feature"`
	Name     string `db:"name"`
}

func (keptRow) Table() string { return "refitted_columns" }

func (Refit) Stage() string { return "refit" }

func (s Refit) Run(ctx *task.Context) error {
	in := ctx.Reader()
	t, names, setting := s.Read(in), s.Names.Read(in), s.Setting.Read(in)
	if in.Err != nil || !prereduce.PlacesNewRows(setting.Reduction.Method) {
		Model.Derive(ctx, nil, 0)
		return in.Err
	}
	model, err := compare.Fit(ctx, t, setting)
	if err != nil {
		return err
	}
	Model.Derive(ctx, model, 8*int64(len(model.Rows.Data)))
	if model.Reduced != nil {
		task.Insert(ctx, refitRow{string(model.Reduced.Method), model.Rows.Cols})
		insertEach(ctx, model.Reduced.Columns, func(i, feature int) keptRow {
			if model.Features != nil {
				feature = model.Features[feature]
			}
			return keptRow{i + 1, feature + 1, names.Columns[feature]}
		})
	}
	return nil
}

// Predict lets a model's rows vote on new ones, and scores those that have a label.
type Predict struct {
	Model task.Input[*compare.Model]
	Rows  task.Input[*matrix.Dense]
	// Labels may be empty. Its classes start with the model's, and -1 is no label.
	Labels task.Input[dataset.Labels]
}

type holdoutRow struct {
	N                int     `db:"n"`
	Accuracy         float64 `db:"accuracy"`
	BalancedAccuracy float64 `db:"balanced_accuracy"`
	MacroF1          float64 `db:"macro_f1"`
	AUC              float64 `db:"auc"`
}

func (holdoutRow) Table() string { return "knn_holdouts" }

type numberHoldoutRow struct {
	N int `db:"n"`
	errorColumns
}

func (numberHoldoutRow) Table() string { return "regression_holdouts" }

func (Predict) Stage() string { return "predict" }

func (s Predict) Run(ctx *task.Context) error {
	in := ctx.Reader()
	model, rows, labels := s.Model.Read(in), s.Rows.Read(in), s.Labels.Read(in)
	if in.Err != nil {
		return in.Err
	}
	predictions, err := model.Predict(ctx, rows)
	if err != nil {
		return err
	}
	Predictions.Put(ctx, predictions)
	for _, truth := range labels {
		if r, scored := predictions.Score(truth); scored && truth.Numeric() {
			task.Insert(ctx, numberHoldoutRow{r.N, errorColumns{r.R2, r.MAE, r.RMSE}})
		} else if scored {
			task.Insert(ctx, holdoutRow{r.N, r.Accuracy, r.BalancedAccuracy, r.MacroF1, r.AUC})
		}
	}
	return nil
}

// HeldOut predicts a table's first rows under the chosen setting, each from the others.
// Given all rows it has an output. Given fewer, of a numeric label, it stores them for a plot.
type HeldOut struct {
	Table
	Setting task.Input[compare.Setting]
	Folds   task.Input[compare.Folds]
	Rows    int
}

type pointRow struct {
	Row       int     `db:"position"`
	True      float64 `db:"actual"`
	Predicted float64 `db:"predicted"`
}

func (pointRow) Table() string { return "regression_points" }

func (HeldOut) Stage() string { return "heldout" }

func (s HeldOut) Run(ctx *task.Context) error {
	in := ctx.Reader()
	t, setting, folds := s.Read(in), s.Setting.Read(in), s.Folds.Read(in)
	if in.Err != nil {
		return in.Err
	}
	arranged, err := compare.HeldOut(ctx, t, min(s.Rows, t.Features.Rows), setting, folds)
	if err != nil {
		return err
	}
	if s.Rows < compare.AllRows {
		insertEach(ctx, arranged, func(i int, votes []knn.Vote) pointRow {
			return pointRow{t.Origin.Row(i) + 1, t.Labels[0].Values[i], votes[0].Weight}
		})
		return nil
	}
	predictions := make(compare.Predictions, len(arranged))
	for i, votes := range arranged {
		predictions[t.Origin.Row(i)] = votes
	}
	Predictions.Put(ctx, predictions)
	return nil
}
