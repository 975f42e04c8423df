// Package dimension holds the stages that estimate a table's intrinsic dimension.
// Spectrum works on all rows. Distinct removes copies, for a search whose lists
// Spec reads.
package dimension

import (
	"slices"

	"whichnorm/internal/analysis/dimension"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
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
	if t.Robust {
		far = dimension.FarRows(ctx, rows)
	}
	return dimension.Standardize(ctx, without(rows, far), t.Scaling), far, nil
}

// without returns m less some rows, given in rising order.
func without(m *matrix.Dense, rows []int) *matrix.Dense {
	if len(rows) == 0 {
		return m
	}
	return matrix.SelectRows(m, slices.DeleteFunc(indices.Below[int](m.Rows), func(i int) bool {
		_, found := slices.BinarySearch(rows, i)
		return found
	}))
}

// Distinct keeps one of each set of equal rows, after standardising all of them.
type Distinct struct{ Table }

func (Distinct) Stage() string { return "distinct" }

func (s Distinct) Run(ctx *task.Context) error {
	rows, _, err := s.standardize(ctx)
	if err != nil {
		return err
	}
	if rows.Cols == 0 { // All rows are one point, and a search needs a column.
		rows = matrix.New(1, 1)
	}
	if _, firsts := matrix.Distinct(ctx, rows, nil); len(firsts) < rows.Rows {
		rows = matrix.SelectRows(rows, firsts)
	}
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
	distances, err := lists.Distances(ctx, knn.Problem{Rows: rows}, min(dimension.Depth, rows.Rows-1))
	if err != nil {
		return err
	}
	if s.Robust {
		if copies := dimension.NearCopies(lists, distances); len(copies) > 0 {
			ctx.Notef("%d rows are near copies of others; the last five estimators count each set of them once", len(copies))
			rows = without(rows, copies)
			if lists, distances, err = search(ctx, rows); err != nil {
				return err
			}
		}
	}
	varying := rows.Cols
	if rows.Rows == 1 {
		varying = 0
	}
	return insertEstimates(ctx, varying, []estimator{
		{"fracd", func() (float64, error) { return dimension.FracD(ctx, rows) }},
		{"twonn", func() (float64, error) { return dimension.TwoNN(distances) }},
		{"mle", func() (float64, error) { return dimension.MLE(distances) }},
		{"corrint", func() (float64, error) { return dimension.CorrInt(ctx, rows, lists, distances) }},
		{"dme", func() (float64, error) { return dimension.DME(ctx, distances) }},
	})
}

func search(ctx *task.Context, rows *matrix.Dense) (*knn.Lists, *matrix.Dense, error) {
	problem := knn.Problem{Rows: rows}
	lists, err := knn.Search(ctx, problem, []metric.Distance{metric.Norm(2)}, dimension.Depth, knn.Options{Progress: ctx.ProgressShare})
	if err != nil {
		return nil, nil, err
	}
	distances, err := lists[0].Distances(ctx, problem, dimension.Depth)
	return lists[0], distances, err
}
