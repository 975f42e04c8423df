// Package pca finds the principal components of a table, and projects rows on them.
package pca

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/matrix"
)

// Model holds the components of a table. Those without variance are left out.
type Model struct {
	// Variances holds the covariance's eigenvalues, largest first. Of a table with
	// more than leading.Small rows and columns, it may hold only the Axes' own.
	Variances []float64
	Shares    []float64     // Of the total variance.
	Axes      *matrix.Dense // A unit vector in each row, with its largest entry positive.
	centring
	dropped bool // Some eigenvalue counted as 0.
}

// rounding is the share of the largest eigenvalue below which one counts as 0.
const rounding = 1e-14

// ErrConstant reports a table without variance.
var ErrConstant = errors.New("all rows are equal, so there is nothing to reduce")

// Fit finds dims components, or fewer if the table has no more. With dims = 0 it
// keeps those with at least the mean variance of a column, the pca-k count.
func Fit(ctx context.Context, x *matrix.Dense, dims int) (*Model, error) {
	m, err := fitOnce(ctx, x, dims)
	if err != nil {
		return nil, err
	}
	if dims == 0 {
		dims = m.Axes.Rows
	}
	if m.dominant(x) > 0 {
		err = m.refine(ctx, x, dims)
	}
	return m, err
}

// fitOnce is Fit from one decomposition, in which faint components have few digits.
func fitOnce(ctx context.Context, x *matrix.Dense, dims int) (*Model, error) {
	c, t := centre(ctx, x)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if c.squares == 0 {
		return nil, ErrConstant
	}
	pairs, err := t.decompose(dims)
	if err != nil {
		return nil, err
	}
	m := &Model{centring: c}
	for _, value := range pairs.Values[:min(len(pairs.Values), x.Rows-1)] {
		if value > rounding*max(pairs.Values[0], c.offset)*math.Sqrt(float64(pairs.Vectors.Cols)) {
			m.Variances = append(m.Variances, value/float64(x.Rows-1)/c.Unit/c.Unit)
			m.Shares = append(m.Shares, min(1, value/c.squares))
		}
	}
	m.dropped = len(m.Variances) < min(len(pairs.Values), x.Rows-1)
	m.Axes = pairs.Vectors
	m.Axes.Rows = min(m.Axes.Rows, len(m.Variances))
	m.Axes.Data = m.Axes.Data[:m.Axes.Rows*m.Axes.Cols]
	if t.wide() {
		if m.Axes, err = t.mix(m.Axes); err != nil {
			return nil, err
		}
	}
	for k := range m.Axes.Rows {
		normalize(m.Axes.Row(k))
	}
	return m, nil
}

func normalize(axis []float64) []float64 {
	floats.Scale(Sign(axis)/math.Sqrt(floats.Dot(axis, axis)), axis)
	return axis
}

// Sign returns the sign of a vector's largest entry, or of the first that ties with it.
func Sign(vector []float64) float64 {
	edge := floats.Norm(vector, math.Inf(1)) * (1 - 1e-9)
	return math.Copysign(1, vector[slices.IndexFunc(vector, func(x float64) bool { return math.Abs(x) >= edge })])
}

// Apply returns the scores of any rows, one column for each axis.
func (m *Model) Apply(ctx context.Context, x *matrix.Dense) (*matrix.Dense, error) {
	scores, err := table{ctx: ctx, x: m.prepare(ctx, x), mean: m.Remaining}.project(m.Axes)
	if m.Unit != 1 {
		floats.Scale(1/m.Unit, scores.Data)
	}
	return scores, err
}

// Loading returns column j's entry on axis k, times the root of the axis's variance.
func (m *Model) Loading(k, j int) float64 { return m.Axes.At(k, j) * math.Sqrt(m.Variances[k]) }

// Regress returns the R² of the targets on each single column of scores, averaged
// over the targets that vary. Scores are uncorrelated, so their R² add up.
func Regress(scores, targets *matrix.Dense) []float64 {
	r2, varying := make([]float64, scores.Cols), targets.VaryingColumns()
	columns := make([][]float64, scores.Cols)
	for k := range columns {
		columns[k] = scores.Column(k)
		floats.Scale(1/floats.Norm(columns[k], math.Inf(1)), columns[k])
	}
	for _, t := range varying {
		y := targets.Column(t)
		floats.Scale(1/floats.Norm(y, math.Inf(1)), y)
		for k, column := range columns {
			r := stat.Correlation(column, y, nil)
			r2[k] += r * r / float64(len(varying))
		}
	}
	return r2
}
