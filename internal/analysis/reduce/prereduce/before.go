// Package prereduce fits a reduction that comes before a search for neighbours. It
// takes the rows in an order of their own, so that not even rounding follows the
// table's: a small p makes much of the last bit.
package prereduce

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/mds"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

// Reduced is a table after a reduction.
type Reduced struct {
	Rows  *matrix.Dense
	Model *reduce.Model // nil for a map, which cannot place new rows.
}

// PlacesNewRows reports whether a method gives a model.
func PlacesNewRows(m reduce.Method) bool { return m != reduce.MDS && m != reduce.MDSNonMetric }

// Fit reduces all rows. A method that reads labels is fitted to them all, so its
// result may serve new rows but must not be scored: see InFolds.
func Fit(ctx context.Context, o reduce.Options, x *matrix.Dense, labels dataset.Labels) (r Reduced, err error) {
	if x, err = x.ExpandedFor("a reduction"); err != nil {
		return r, err
	}
	order := ownOrder(ctx, x)
	sorted := matrix.SelectRows(x, order)
	if PlacesNewRows(o.Method) {
		var label dataset.Label
		if o.Method.ReadsLabels() {
			label = selectRows(Joint(labels), order)
		}
		if r.Model, err = fit(ctx, o, sorted, label); err == nil {
			r.Rows, err = r.Model.Apply(ctx, sorted)
		}
	} else {
		r.Rows, err = draw(ctx, o, sorted)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", o, err)
	}
	// Equal rows take one result, which rounding could otherwise set apart.
	numberOf, firstRow := matrix.Distinct(ctx, sorted, nil)
	source := make([]int32, x.Rows)
	for place, row := range order {
		source[row] = firstRow[numberOf[place]]
	}
	r.Rows = matrix.SelectRows(r.Rows, source)
	return r, nil
}

func ownOrder(ctx context.Context, x *matrix.Dense) []int {
	order := make([]int, x.Rows)
	for row, place := range dataset.Order(ctx, x, nil, nil).Of {
		order[place] = row
	}
	return order
}

func fit(ctx context.Context, o reduce.Options, x *matrix.Dense, label dataset.Label) (*reduce.Model, error) {
	if o.Method == reduce.MDSClassical { // Of Euclidean distances, that is PCA.
		o = reduce.Options{Method: reduce.PCA, Dims: cmp.Or(o.Dims, reduce.DefaultMapDims)}
	}
	o.Dims = min(o.Dims, x.Cols)
	model, err := reduce.Fit(ctx, o, x, reduce.Response{Label: label})
	if err == nil {
		slices.Sort(model.Columns) // So that equal choices give equal matrices, and share a search.
	}
	return model, err
}

func draw(ctx context.Context, o reduce.Options, x *matrix.Dense) (*matrix.Dense, error) {
	kind, _ := o.Method.Scaling()
	dims := min(cmp.Or(o.Dims, reduce.DefaultMapDims), x.Cols)
	m, err := mds.OfRows(ctx, x, metric.Norm(2), mds.Options{Kind: kind, Dims: dims, Steps: reduce.DefaultSteps})
	if err != nil {
		return nil, err
	}
	return m.Points, nil
}
