// Package dimension holds the stages that estimate a table's intrinsic dimension.
// Spectrum works on all rows. Distinct removes copies, for a search whose lists
// Spec reads.
package dimension

import (
	"whichnorm/internal/dim"
	"whichnorm/internal/knn"
	"whichnorm/internal/matrix"
	"whichnorm/pipeline/task"
)

// Rows is the output of Distinct.
var Rows = task.NewPort[*matrix.Dense]("rows")

// Distinct keeps one of each set of equal rows, after standardising all of them.
type Distinct struct {
	Features task.Input[*matrix.Dense]
}

// Stage names the stage.
func (Distinct) Stage() string { return "distinct" }

// Run puts Rows.
func (s Distinct) Run(ctx *task.Context) error {
	features, err := s.Features.Load(ctx)
	if err != nil {
		return err
	}
	rows := dim.Standardize(features)
	if rows.Cols == 0 { // All rows are one point, and a search needs a column.
		rows = matrix.New(1, 1)
	}
	if _, firsts := matrix.Distinct(rows, nil); len(firsts) < rows.Rows {
		rows = matrix.SelectRows(rows, firsts)
	}
	Rows.Put(ctx, rows)
	task.Insert(ctx, distinctRow{rows.Rows})
	return nil
}

// Spec computes fracd, twonn, mle, corrint and dme.
type Spec struct {
	Rows  task.Input[*matrix.Dense] // From Distinct.
	Lists task.Input[*knn.Lists]    // Their dim.Depth nearest, by Euclidean distance.
}

// Stage names the stage.
func (Spec) Stage() string { return "dimension" }

// Run inserts the estimates.
func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	rows := s.Rows.Read(in)
	lists := s.Lists.Read(in)
	if in.Err != nil {
		return in.Err
	}
	distances, err := lists.Distances(knn.Problem{Rows: rows}, min(dim.Depth, rows.Rows-1))
	if err != nil {
		return err
	}
	varying := rows.Cols
	if rows.Rows == 1 {
		varying = 0
	}
	return insertEstimates(ctx, varying, []estimator{
		{"fracd", func() (float64, error) { return dim.FracD(ctx, rows) }},
		{"twonn", func() (float64, error) { return dim.TwoNN(distances) }},
		{"mle", func() (float64, error) { return dim.MLE(distances) }},
		{"corrint", func() (float64, error) { return dim.CorrInt(ctx, rows, lists, distances) }},
		{"dme", func() (float64, error) { return dim.DME(distances) }},
	})
}
