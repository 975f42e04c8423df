package split

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
)

// Rows is a matrix with each row's class and unit. A unit is a group of rows, or
// one row where there are no groups. No split divides a unit.
type Rows struct {
	*matrix.Dense
	ClassOf []int32
	Classes int // The number of classes, of which some may have no row here.
	Units   []int32
}

// Select returns a copy of the given rows, in the given order.
func (r Rows) Select(rows []int) Rows {
	return Rows{matrix.SelectRows(r.Dense, rows), pick(r.ClassOf, rows), r.Classes, pick(r.Units, rows)}
}

// SelectColumns returns a copy of the given columns, in the given order.
func (r Rows) SelectColumns(columns ...int) Rows {
	r.Dense = matrix.SelectColumns(r.Dense, columns)
	return r
}

func pick[T any](values []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}

// ClassMeans returns each class's mean row, which is 0 if it has none, and its size.
func (r Rows) ClassMeans() (means *matrix.Dense, sizes []int) {
	means, sizes = matrix.New(r.Classes, r.Cols), make([]int, r.Classes)
	for i, class := range r.ClassOf {
		sizes[class]++
		floats.Add(means.Row(int(class)), r.Row(i))
	}
	for class, size := range sizes {
		for j := range r.Cols {
			means.Row(class)[j] /= float64(max(size, 1))
		}
	}
	return means, sizes
}

// ColumnsFixedByClass returns the columns that hold one number within each class.
func (r Rows) ColumnsFixedByClass() []int {
	var fixed []int
	for j := range r.Cols {
		if !r.variesWithinClass(j) {
			fixed = append(fixed, j)
		}
	}
	return fixed
}

func (r Rows) variesWithinClass(column int) bool {
	first := slices.Repeat([]float64{math.NaN()}, r.Classes)
	for i, class := range r.ClassOf {
		if x := r.At(i, column); math.IsNaN(first[class]) {
			first[class] = x
		} else if x != first[class] && !math.IsNaN(x) {
			return true
		}
	}
	return false
}

// A Holdout is training and test rows, ready for a classifier.
type Holdout struct {
	Train, Test Rows
	// Columns holds each column's place in the rows that were split. It leaves out
	// those that are constant in training, and may be empty.
	Columns []int
}

// farthest bounds a test row's z-score, so that no distance overflows.
const farthest = 1e12

// NewHoldout fills missing (NaN) cells with the training mean, and z-scores by the
// training rows. Nothing of a test row affects any other row.
func NewHoldout(ctx context.Context, rows Rows, train, test []int) Holdout {
	s := Holdout{Train: rows.Select(train), Test: rows.Select(test)}
	if s.Columns = s.Train.VaryingColumns(); len(s.Columns) < rows.Cols {
		s.Train, s.Test = s.Train.SelectColumns(s.Columns...), s.Test.SelectColumns(s.Columns...)
	}
	means, known := make([]float64, len(s.Columns)), make([]float64, len(s.Columns))
	for i := range s.Train.Rows {
		for j, x := range s.Train.Row(i) {
			if !math.IsNaN(x) {
				known[j]++
				means[j] += x/known[j] - means[j]/known[j] // A sum could overflow.
			}
		}
	}
	for _, m := range []*matrix.Dense{s.Train.Dense, s.Test.Dense} {
		for at, x := range m.Data {
			if math.IsNaN(x) {
				m.Data[at] = means[at%m.Cols]
			}
		}
	}
	scaler := scale.Fit(ctx, scale.ZScore, s.Train.Dense)
	s.Train.Dense, s.Test.Dense = scaler.Apply(ctx, s.Train.Dense), scaler.Apply(ctx, s.Test.Dense)
	for at, z := range s.Test.Data {
		s.Test.Data[at] = min(max(z, -farthest), farthest)
	}
	return s
}
