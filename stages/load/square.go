package load

import (
	"fmt"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/intake"
	"whichnorm/pipeline/task"
)

// Square reads a file as a matrix of dissimilarities. It puts Features, Names, Labels and Rows.
type Square struct {
	File
	Columns intake.SquareColumns
}

func (Square) Stage() string { return "load-matrix" }

func (s Square) Run(ctx *task.Context) error {
	s.Layout.AsWritten = true
	t, err := s.read(ctx)
	if err == nil {
		err = s.chooseLabels(t, &s.Columns.Label, "")
	}
	if err != nil {
		return err
	}
	square, err := s.Columns.Read(t)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	Features.Put(ctx, square.Matrix)
	Names.Put(ctx, dataset.Names{Rows: square.Rows.Names})
	Labels.Put(ctx, square.Labels)
	Rows.Derive(ctx, square.Rows, int64(len(square.Matrix.Data)))
	return nil
}
