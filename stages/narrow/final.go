package narrow

import (
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// NewRows is an output of Final. It is put only if there are any, and Matrix with it.
var NewRows = task.NewPort[*matrix.Dense]("new")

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

// Final fits a chosen setting's scaling and reduction to all rows, for use on new ones.
type Final struct {
	Setting  task.Input[verdict.Setting]
	Features task.Input[*matrix.Dense]
	Names    task.Input[dataset.Names]
	Labels   task.Input[dataset.Labels]
	NewRows  task.Input[*matrix.Dense] // Optional.
}

func (Final) Stage() string { return "refit" }

// Run fits the model, and applies it if there are new rows.
func (s Final) Run(ctx *task.Context) error {
	in := ctx.Reader()
	setting := s.Setting.Read(in)
	x := s.Features.Read(in)
	names := s.Names.Read(in)
	labels := s.Labels.Read(in)
	newRows := s.NewRows.Read(in)
	if in.Err != nil {
		return in.Err
	}
	var options reduce.Options
	if err := options.UnmarshalText([]byte(setting.Reduction)); err != nil {
		return err
	}
	if !prereduce.PlacesNewRows(options.Method) {
		return nil
	}
	scaler := scale.Fit(ctx, setting.Scaling, x)
	reduced, err := prereduce.Fit(ctx, options, scaler.Apply(ctx, x), labels)
	if err != nil {
		return err
	}
	model := reduced.Model
	task.Insert(ctx, refitRow{string(model.Method), reduced.Rows.Cols})
	kept := model.Names(names.Columns)
	for i, column := range model.Columns {
		task.Insert(ctx, keptRow{i + 1, column + 1, kept[i]})
	}
	if newRows == nil {
		return nil
	}
	if newRows, err = model.Apply(ctx, scaler.Apply(ctx, newRows)); err != nil {
		return err
	}
	Matrix.Put(ctx, reduced.Rows)
	NewRows.Put(ctx, newRows)
	return nil
}
