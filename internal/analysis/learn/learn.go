// Package learn fits a distance to a table's labels, in the manner of neighbourhood
// components analysis. A learner gives a Map, which moves rows to where a plain norm
// finds neighbours with like labels. Columns are first scaled as by scale.Mixed.
//
// Results follow the order of rows and columns in their last bits, and an optimiser
// makes much of those. Callers pass a table from dataset.Arrange.
package learn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

// Method is a learner. Its text is its name in flags and results.
type Method string

const (
	// None leaves the distance as it is.
	None Method = ""
	// Weights gives each column a weight, which may vary along the column's range.
	Weights Method = "weights"
	// Discriminant is Weights with the leading linear discriminants as further columns.
	Discriminant Method = "discriminant"
	// Matrix learns a linear map of the columns.
	Matrix Method = "matrix"
)

// Methods lists the learners, from the plainest.
func Methods() []Method { return []Method{None, Weights, Discriminant, Matrix} }

func (m Method) String() string {
	if m == None {
		return "none"
	}
	return string(m)
}

// UnmarshalText reads a learner's name, in any letter case.
func (m *Method) UnmarshalText(text []byte) error {
	name := strings.ToLower(strings.TrimSpace(string(text)))
	for _, *m = range Methods() {
		if name == m.String() || name == string(*m) {
			return nil
		}
	}
	return fmt.Errorf("%q is not a learner; use none, weights, discriminant or matrix", text)
}

// Distance returns the norm under which the method's maps are learned and used.
func (m Method) Distance() metric.Distance {
	if m == Matrix {
		return metric.Norm(2)
	}
	return metric.Norm(1)
}

// mostRows bounds the rows that a learner reads, so that its time stops growing there.
// A few hundred parameters gain little from more.
const mostRows = 3000

// A Learner holds what all fits to one table share, none of which depends on a row's label.
type Learner struct {
	method Method
	scaler scale.Scaler
	rows   []int32 // The table's rows that are learned from.
	sample sample
	// basis spans the subspace in which linear maps are learned, one direction in each
	// column. It is nil where the table is narrow enough to use every direction.
	basis *matrix.Dense
}

// New prepares to fit a method to the first label of a table.
func New(ctx context.Context, method Method, t dataset.Table) (l *Learner, err error) {
	l = &Learner{method: method, rows: evenRows(t.Labels[0], mostRows)}
	part := t.Select(l.rows)
	if part.Features, err = part.Features.ExpandedFor("learning a distance"); err != nil {
		return nil, err
	}
	l.scaler = scale.Fit(ctx, scale.Mixed, part.Features, t.Widths...)
	part.Features = l.scaler.Apply(ctx, part.Features)
	l.sample = newSample(part)
	if method != Weights && t.Features.Cols > mostDirections {
		l.basis, err = principalBasis(ctx, part.Features)
	}
	return l, err
}

// evenRows returns the first rows of each class, as many as the same bound for every
// class allows. So a rare class keeps all its rows.
func evenRows(label dataset.Label, most int) (rows []int32) {
	sizes, bound := label.Counts(), most
	for i, size := range slices.Sorted(slices.Values(sizes)) {
		if bound = max(2, most/(len(sizes)-i)); size > bound {
			break
		}
		most -= size
	}
	clear(sizes)
	for row, class := range label.ClassOf {
		if sizes[class]++; sizes[class] <= bound {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// Fit learns a map from the rows for which seen is true. It reads no other label.
func (l *Learner) Fit(ctx context.Context, seen func(row int32) bool) (m *Map, err error) {
	var places []int32
	for place, row := range l.rows {
		if seen(row) {
			places = append(places, int32(place))
		}
	}
	m = &Map{Scaler: l.scaler}
	if len(places) < 2 {
		return m, nil
	}
	s := newSample(l.sample.Select(places))
	switch l.method {
	case Matrix:
		m.Matrix, err = fitMatrix(ctx, s, l.basis)
	case Discriminant:
		if m.Axes, err = discriminants(ctx, s, l.basis); err != nil {
			return nil, err
		}
		fallthrough
	default:
		m.Curves, err = fitCurves(ctx, s, m.Axes)
	}
	if err == nil {
		m.Shares, err = m.columnShares(ctx, s)
	}
	return m, err
}
