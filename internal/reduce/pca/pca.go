// Package pca finds the principal components of a table, and projects rows on them.
package pca

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/dim"
	"whichnorm/internal/eigen"
	"whichnorm/internal/eigen/leading"
	"whichnorm/internal/linalg"
	"whichnorm/internal/matrix"
)

// Model holds the components of a table. Those without variance are left out.
type Model struct {
	// Variances holds the covariance's eigenvalues, largest first. Of a table with
	// more than leading.Small rows and columns, it may hold only the Axes' own.
	Variances []float64
	Shares    []float64     // Of the total variance.
	Axes      *matrix.Dense // A unit vector in each row, with its largest entry positive.
	centring
}

// The limits on the smaller side of a table: for finding every eigenvalue, and for some.
const (
	maxSideForAll = 6000
	maxSide       = 20_000
)

// rounding is the share of the largest eigenvalue below which one counts as 0.
const rounding = 1e-14

// ErrConstant reports a table without variance.
var ErrConstant = errors.New("all rows are equal, so there is nothing to reduce")

// Fit finds dims components, or fewer if the table has no more. With dims = 0 it
// keeps those with at least the mean variance of a column, the pca-k count.
func Fit(ctx context.Context, x *matrix.Dense, dims int) (*Model, error) {
	c := newCentring(x)
	if c.squares == 0 {
		return nil, ErrConstant
	}
	t := table{ctx: ctx, x: c.prepare(x), mean: c.remaining, wide: x.Cols > x.Rows}
	pairs, err := t.decompose(dims, func(values []float64) int { return dim.Kaiser(values, varyingColumns(x)) })
	if err != nil {
		return nil, err
	}
	m := &Model{centring: c}
	for _, value := range pairs.Values[:min(len(pairs.Values), x.Rows-1)] {
		if value > rounding*max(pairs.Values[0], c.offset)*math.Sqrt(float64(pairs.Vectors.Cols)) {
			m.Variances = append(m.Variances, value/float64(x.Rows-1)/c.unit/c.unit)
			m.Shares = append(m.Shares, min(1, value/c.squares))
		}
	}
	m.Axes = pairs.Vectors
	m.Axes.Rows = min(m.Axes.Rows, len(m.Variances))
	m.Axes.Data = m.Axes.Data[:m.Axes.Rows*m.Axes.Cols]
	if t.wide {
		if m.Axes, err = t.times(linalg.Of(m.Axes), false); err != nil {
			return nil, err
		}
	}
	for k := range m.Axes.Rows {
		axis := m.Axes.Row(k)
		floats.Scale(Sign(axis)/math.Sqrt(floats.Dot(axis, axis)), axis)
	}
	return m, nil
}

// Sign returns the sign of a vector's largest entry, or of the first that ties with it.
func Sign(vector []float64) float64 {
	edge := floats.Norm(vector, math.Inf(1)) * (1 - 1e-9)
	return math.Copysign(1, vector[slices.IndexFunc(vector, func(x float64) bool { return math.Abs(x) >= edge })])
}

func varyingColumns(x *matrix.Dense) (count int) {
	for j, first := range x.Row(0) {
		for i := range x.Rows {
			if x.At(i, j) != first {
				count++
				break
			}
		}
	}
	return count
}

// Apply returns the scores of any rows, one column for each axis.
func (m *Model) Apply(ctx context.Context, x *matrix.Dense) (*matrix.Dense, error) {
	scores, err := table{ctx: ctx, x: m.prepare(x), mean: m.remaining}.project(m.Axes)
	if m.unit != 1 {
		floats.Scale(1/m.unit, scores.Data)
	}
	return scores, err
}

// Loading returns column j's entry on axis k, times the root of the axis's variance.
func (m *Model) Loading(k, j int) float64 { return m.Axes.At(k, j) * math.Sqrt(m.Variances[k]) }

// Regress returns the R² of the targets on each single column of scores, averaged
// over the targets that vary. Scores are uncorrelated, so their R² add up.
func Regress(scores, targets *matrix.Dense) []float64 {
	r2, varying := make([]float64, scores.Cols), varyingColumns(targets)
	columns := make([][]float64, scores.Cols)
	for k := range columns {
		columns[k] = scores.Column(k)
		floats.Scale(1/floats.Norm(columns[k], math.Inf(1)), columns[k])
	}
	for t := range targets.Cols {
		if y := targets.Column(t); slices.Min(y) < slices.Max(y) {
			floats.Scale(1/floats.Norm(y, math.Inf(1)), y)
			for k, column := range columns {
				r := stat.Correlation(column, y, nil)
				r2[k] += r * r / float64(varying)
			}
		}
	}
	return r2
}

// A table stands for x less its mean, without a centred copy.
type table struct {
	ctx  context.Context
	x    *matrix.Dense
	mean []float64
	wide bool
}

// productsPerGram is the side at which a Gram matrix takes as long as one product
// with a table and its transpose.
const productsPerGram = 200

// decompose returns dims eigenpairs of the smaller of XᵀX and XXᵀ or, where dims
// is 0, as many as count finds in all the eigenvalues.
func (t table) decompose(dims int, count func(values []float64) int) (*leading.Pairs, error) {
	side := min(t.x.Rows, t.x.Cols)
	dims = min(dims, side)
	if (dims == 0 || dims > side/20) && side > maxSideForAll {
		return nil, fmt.Errorf("PCA cannot find every component of %d rows and %d columns; ask for %d dimensions or fewer", t.x.Rows, t.x.Cols, side/20)
	}
	if products := side / productsPerGram; dims > 0 && products > 6 {
		pairs, err := leading.Iterate(t.ctx, func(rows linalg.View) (*matrix.Dense, error) {
			half, err := t.times(rows, !t.wide)
			if err != nil {
				return nil, err
			}
			return t.times(linalg.Of(half), t.wide)
		}, side, dims, products)
		if pairs != nil || err != nil {
			return pairs, err
		}
	}
	if side > maxSide {
		return nil, fmt.Errorf("the first %d components of %d rows and %d columns are too alike to separate; use a sample of at most %d rows", dims, t.x.Rows, t.x.Cols, maxSide)
	}
	gram, err := t.gram()
	if err != nil {
		return nil, err
	}
	if dims > 0 {
		return leading.Of(t.ctx, gram, dims)
	}
	all, err := eigen.Decompose(t.ctx, gram)
	if err != nil {
		return nil, err
	}
	vectors, err := all.Vectors(t.ctx, count(all.Values))
	return &leading.Pairs{Values: all.Values, Vectors: vectors}, err
}

func (t table) gram() (*matrix.Dense, error) {
	if t.wide {
		gram, err := linalg.Gram(t.ctx, linalg.Of(t.x).T())
		if err == nil {
			DoubleCentre(gram)
		}
		return gram, err
	}
	gram, err := linalg.Gram(t.ctx, linalg.Of(t.x))
	if err != nil {
		return nil, err
	}
	for i, a := range t.mean {
		row := gram.Row(i)
		for j, b := range t.mean {
			row[j] -= float64(float64(t.x.Rows) * (a * b))
		}
	}
	return gram, nil
}

// DoubleCentre removes the means of a symmetric matrix's rows and columns.
func DoubleCentre(a *matrix.Dense) {
	means := make([]float64, a.Rows)
	for i := range means {
		means[i] = floats.Sum(a.Row(i)) / float64(a.Cols)
	}
	grand := floats.Sum(means) / float64(a.Rows)
	for i, mean := range means {
		row := a.Row(i)
		for j, other := range means {
			row[j] -= mean + other - grand
		}
	}
}

// times returns rows times the centred table, or times its transpose.
func (t table) times(rows linalg.View, transposed bool) (*matrix.Dense, error) {
	mean := linalg.Of(&matrix.Dense{Rows: 1, Cols: t.x.Cols, Data: t.mean})
	minusOnes := linalg.Of(&matrix.Dense{Rows: t.x.Rows, Cols: 1, Data: slices.Repeat([]float64{-1}, t.x.Rows)})
	x, left, right := linalg.Of(t.x), minusOnes, mean
	if transposed {
		x, left, right = x.T(), mean.T(), minusOnes.T()
	}
	// A product fails only by cancellation, which the last then reports too.
	product, _ := linalg.Product(t.ctx, rows, x)
	offsets, _ := linalg.Product(t.ctx, rows, left)
	return product, linalg.AddProduct(t.ctx, linalg.Of(product), linalg.Of(offsets), right)
}

// project returns the centred table times the transpose of axes.
func (t table) project(axes *matrix.Dense) (*matrix.Dense, error) {
	scores, origin := matrix.New(t.x.Rows, axes.Rows), make([]float64, axes.Rows)
	for k := range origin {
		origin[k] = -floats.Dot(axes.Row(k), t.mean)
	}
	for i := range scores.Rows {
		copy(scores.Row(i), origin)
	}
	return scores, linalg.AddProduct(t.ctx, linalg.Of(scores), linalg.Of(t.x), linalg.Of(axes).T())
}
