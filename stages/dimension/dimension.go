// Package dimension holds the stages that estimate a table's intrinsic dimension.
// Spectrum works on all rows. Distinct removes copies, for a search whose lists
// Spec reads.
package dimension

import (
	"whichnorm/internal/analysis/dimension"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline/task"
)

// Rows is the output of Distinct.
var Rows = task.NewPort[*matrix.Dense]("rows")

// Table says which cells the estimators measure.
type Table struct {
	Features task.Input[*matrix.Dense]
	Scaling  scale.Method
	// Robust leaves out far rows, which the papers' definitions keep.
	Robust bool
}

// standardize returns the rows that are measured, and the numbers of those that are not.
func (t Table) standardize(ctx *task.Context) (rows *matrix.Dense, far []int, err error) {
	if rows, err = t.Features.Load(ctx); err != nil {
		return nil, nil, err
	}
	rows, far = dimension.Prepare(ctx, rows, t.Scaling, t.Robust)
	return rows, far, nil
}

// Distinct keeps one of each set of equal rows, after standardising all of them.
type Distinct struct{ Table }

func (Distinct) Stage() string { return "distinct" }

func (s Distinct) Run(ctx *task.Context) error {
	rows, _, err := s.standardize(ctx)
	if err != nil {
		return err
	}
	rows = dimension.Distinct(ctx, rows)
	Rows.Put(ctx, rows)
	task.Insert(ctx, distinctRow{rows.Rows})
	return nil
}

// Spec computes fracd, twonn, mle, corrint and dme.
type Spec struct {
	Rows  task.Input[*matrix.Dense] // From Distinct.
	Lists task.Input[*knn.Lists]    // Their dimension.Depth nearest, by Euclidean distance.
	// Robust counts near copies once, as the papers' definitions do only with equal rows.
	Robust bool
}

func (Spec) Stage() string { return "dimension" }

func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	rows := s.Rows.Read(in)
	lists := s.Lists.Read(in)
	if in.Err != nil {
		return in.Err
	}
	estimates, copies, err := dimension.Local(ctx, rows, lists, s.Robust)
	if copies > 0 {
		ctx.Notef("%d rows are near copies of others; the last five estimators count each set of them once", copies)
	}
	insertEstimates(ctx, estimates)
	return err
}
