// Package preprocess is the stage that scales a data set's columns.
package preprocess

import (
	"cmp"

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
	Widths   task.Input[[]int] // Optional: see dataset.Table.
	Scaling  scale.Method
	Interim  bool // The features are not stored, and neither are the scaled ones.
}

func (Spec) Stage() string { return "preprocess" }

func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	features, training, widths := s.Features.Read(in), s.Training.Read(in), s.Widths.Read(in)
	if in.Err != nil {
		return in.Err
	}
	if scaled := scale.Fit(ctx, s.Scaling, cmp.Or(training, features), widths...).Apply(ctx, features); s.Interim {
		Matrix.Derive(ctx, scaled, 8*int64(len(scaled.Data)))
	} else {
		Matrix.Put(ctx, scaled)
	}
	return nil
}
