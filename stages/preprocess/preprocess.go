// Package preprocess is the stage that scales a data set's columns.
package preprocess

import (
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// Matrix holds the scaled rows.
var Matrix = task.NewPort[*matrix.Dense]("matrix")

// Spec scales one matrix. A study needs no such task for scale.None: it passes
// the features straight on, and so stores no second copy.
type Spec struct {
	Features task.Input[*matrix.Dense]
	// Training, if given, holds the rows that set the scale, for scaling new rows as those were.
	Training task.Input[*matrix.Dense]
	Scaling  scale.Method
}

func (Spec) Stage() string { return "preprocess" }

func (s Spec) Run(ctx *task.Context) error {
	features, err := s.Features.Load(ctx)
	if err != nil {
		return err
	}
	training := features
	if !s.Training.IsZero() {
		if training, err = s.Training.Load(ctx); err != nil {
			return err
		}
	}
	Matrix.Put(ctx, scale.Fit(ctx, s.Scaling, training).Apply(ctx, features))
	return nil
}
