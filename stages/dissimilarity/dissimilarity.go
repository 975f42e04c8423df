// Package dissimilarity is the stage that reads a user's file as a square matrix.
package dissimilarity

import (
	"fmt"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// The outputs are those of the stage that loads a table.
var (
	Matrix = task.NewPort[*matrix.Dense]("matrix")
	Names  = task.NewPort[dataset.Names]("names")
	Labels = task.NewPort[dataset.Labels]("labels")
	Rows   = task.NewPort[intake.Rows]("rows")
)

type Spec struct {
	Bytes        task.Input[[]byte]
	Layout       table.Options
	Path         string `json:"-"` // For errors alone.
	Label, Group string
	Drop         []string
}

func (Spec) Stage() string { return "load-matrix" }

func (s Spec) Run(ctx *task.Context) error {
	data, err := s.Bytes.Load(ctx)
	if err != nil {
		return err
	}
	if err := s.read(ctx, data); err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return nil
}

func (s Spec) read(ctx *task.Context, data []byte) error {
	s.Layout.AsWritten = true
	t, err := table.Read(data, s.Layout)
	if err != nil {
		return err
	}
	square, err := intake.SquareColumns{Label: s.Label, Group: s.Group, Drop: s.Drop}.Read(t)
	if err != nil {
		return err
	}
	Matrix.Put(ctx, square.Matrix)
	Names.Put(ctx, dataset.Names{Rows: square.Rows.Names})
	Labels.Put(ctx, square.Labels)
	Rows.Derive(ctx, square.Rows, int64(len(data)))
	return nil
}
