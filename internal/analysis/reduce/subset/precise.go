package subset

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// Correlations square a table's condition number, and so lose what sets two close columns
// apart, such as the seconds between two Unix times. A table with such columns is searched
// by modified Gram-Schmidt on the columns themselves, which is slower.
const (
	// doubtful is the share of a column's variance below which correlations keep under
	// half of the digits of its residual.
	doubtful = 1e-8
	// preciselyDependent takes the place of dependent.
	preciselyDependent = 1e-18
	// maxPreciseColumns bounds the cost of looking for such columns, which grows as its cube.
	maxPreciseColumns = 256
)

// preciseColumns returns the columns of z as the rows of a small matrix with the same
// correlations, if one of them is nearly but not exactly a combination of others. A
// sample of rows shows that as well as all rows do.
func preciseColumns(ctx context.Context, z *matrix.Dense) *matrix.Dense {
	if z.Cols > maxPreciseColumns {
		return nil
	}
	sample := make([]int, min(z.Rows, z.Cols+100))
	for i := range sample {
		sample[i] = i * z.Rows / len(sample)
	}
	r := triangularFactor(ctx, matrix.SelectRows(z, sample))
	for j := range r.Rows {
		if left := r.At(j, j); left > 0 && left*left < doubtful {
			return triangularFactor(ctx, z)
		}
	}
	return nil
}

// triangularFactor returns the transpose of R in the QR factorisation of z / sqrt(n-1).
// A dependent column has 0 on the diagonal.
func triangularFactor(ctx context.Context, z *matrix.Dense) *matrix.Dense {
	columns, r := make([][]float64, z.Cols), matrix.New(z.Cols, z.Cols)
	for j := range columns {
		columns[j] = z.Column(j)
		floats.Scale(1/math.Sqrt(float64(z.Rows-1)), columns[j])
	}
	for j, column := range columns {
		variance := floats.Dot(column, column)
		if variance <= preciselyDependent || ctx.Err() != nil {
			continue
		}
		r.Row(j)[j] = math.Sqrt(variance)
		floats.Scale(1/r.At(j, j), column)
		parallel.Ranges(ctx, z.Cols-j-1, 1+(1<<17)/z.Rows, func(from, to int) {
			for l := j + 1 + from; l < j+1+to; l++ {
				r.Row(l)[j] = floats.Dot(column, columns[l])
				floats.AddScaled(columns[l], -r.At(l, j), column)
			}
		})
	}
	return r
}

// project is choose's work on the precise columns: it sets r's factor, columns and
// variances from a given column on.
func (r *residuals) project(before *residuals, j, from int) {
	unit := slices.Clone(before.columns.Row(j))
	floats.Scale(1/math.Sqrt(before.variance[j]), unit)
	for l := from; l < len(r.variance); l++ {
		r.factor[l] = floats.Dot(unit, before.columns.Row(l))
		left := floats.AddScaledTo(r.columns.Row(l), before.columns.Row(l), -r.factor[l], unit)
		r.variance[l] = min(before.variance[l], floats.Dot(left, left)) // A column that is ruled out has 0.
	}
}
