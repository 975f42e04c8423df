// Package narrow is the stage that reduces a table before its neighbours are sought.
package narrow

import (
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// Matrix holds the reduced rows.
var Matrix = task.NewPort[*matrix.Dense]("matrix")

// Spec reduces all rows of a scaled matrix, by a method that reads no label.
type Spec struct {
	Matrix  task.Input[*matrix.Dense]
	Options reduce.Options
}

func (Spec) Stage() string { return "narrow" }

// Run fits the reduction and applies it.
func (s Spec) Run(ctx *task.Context) error {
	x, err := s.Matrix.Load(ctx)
	if err != nil {
		return err
	}
	reduced, err := prereduce.Fit(ctx, s.Options, x, nil)
	if err != nil {
		return err
	}
	if note := s.Options.Shortfall(reduced.Rows.Cols); note != "" {
		ctx.Notef("%s", note)
	}
	Matrix.Put(ctx, reduced.Rows)
	return nil
}
