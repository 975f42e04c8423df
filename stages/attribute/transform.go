// Package attribute holds the stages of authorship attribution that follow the
// corpus: its transforms, the choice of a setting, and what that setting says.
package attribute

import (
	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// Matrix holds the transformed rows.
var Matrix = task.NewPort[*matrix.Dense]("matrix")

// Transform readies the leading columns of a table of frequencies for a search.
type Transform struct {
	Frequencies task.Input[*matrix.Dense]
	Features    int
	Transform   stylometry.Transform
}

func (Transform) Stage() string { return "transform" }

func (t Transform) Run(ctx *task.Context) error {
	all, err := t.Frequencies.Load(ctx)
	if err != nil {
		return err
	}
	leading := matrix.New(all.Rows, min(t.Features, all.Cols))
	for i := range all.Rows {
		copy(leading.Row(i), all.Row(i))
	}
	Matrix.Put(ctx, t.Transform.Fit(ctx, leading)(leading))
	return nil
}
