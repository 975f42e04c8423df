package subset

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// maxBackwardWork bounds columns times the square of the rank.
const maxBackwardWork = 1e11

// Backward removes the least useful column until count are left. Where columns
// are dependent, any of them could go first at no cost; it removes those that a
// forward search would never add, and Path starts after them.
func Backward(ctx context.Context, x, targets *matrix.Dense, count int) (*Selection, error) {
	if rank := float64(min(x.Cols, x.Rows-1)); rank*rank*float64(x.Cols) > maxBackwardWork {
		return nil, fmt.Errorf("backward selection cannot finish on %d rows of %d columns; use the method forward", x.Rows, x.Cols)
	}
	p, err := newProblem(ctx, x, targets)
	if err != nil {
		return nil, err
	}
	full, err := p.forward(ctx, x.Cols)
	if err != nil {
		return nil, err
	}
	inverse, slopes, err := full.solve(ctx)
	if err != nil {
		return nil, err
	}
	s := &Selection{Columns: full.Columns, R2: full.R2}
	for size := len(s.Columns); size > count && ctx.Err() == nil; size = len(s.Columns) {
		worst, least := 0, math.Inf(1)
		for i, column := range s.Columns {
			loss := floats.Dot(slopes.Row(i), slopes.Row(i)) / inverse.At(i, i)
			if loss < least-tied || loss <= least+tied && column > s.Columns[worst] {
				worst, least = i, loss
			}
		}
		// Eliminate it from the fit, and move the last column into its place.
		last, pivot := size-1, inverse.Row(worst)[:size]
		cancels := p.columns != nil && pivot[worst] > 1/doubtful
		parallel.Ranges(ctx, size, 256, func(from, to int) {
			for i := from; i < to; i++ {
				if row := inverse.Row(i)[:size]; i != worst {
					ratio := -row[worst] / pivot[worst]
					floats.AddScaled(row, ratio, pivot)
					floats.AddScaled(slopes.Row(i), ratio, slopes.Row(worst))
					row[worst] = row[last]
				}
			}
		})
		copy(pivot, inverse.Row(last))
		copy(slopes.Row(worst), slopes.Row(last))
		s.R2 = max(0, s.R2-least)
		s.Path = append(s.Path, Step{s.Columns[worst], last, s.R2})
		s.Columns[worst] = s.Columns[last]
		s.Columns = s.Columns[:last]
		if cancels { // Eliminating a nearly dependent column leaves few digits, so fit anew.
			if full, err = p.forwardAmong(ctx, s.Columns); err == nil {
				inverse, slopes, err = full.solve(ctx)
			}
			if err != nil {
				return nil, err
			}
			s.Columns, s.R2 = full.Columns, full.R2
		}
	}
	slices.Sort(s.Columns)
	return s, ctx.Err()
}

// solve returns the inverse of the chosen columns' correlations, and their slopes.
func (f forwardSearch) solve(ctx context.Context) (inverse, slopes *matrix.Dense, err error) {
	size := len(f.Columns)
	upper := matrix.New(size, size)
	for i, factor := range f.factors {
		for j := i; j < size; j++ {
			upper.Row(i)[j] = factor[f.Columns[j]]
		}
	}
	// No pivot is 0, since no chosen column is dependent.
	lapack64.Trtri(blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: size, Stride: size, Data: upper.Data})
	if inverse, err = linalg.Gram(ctx, linalg.Of(upper).T()); err != nil {
		return nil, nil, err
	}
	slopes, err = linalg.Product(ctx, linalg.Of(upper), linalg.Of(matrix.FromRows(f.weights)))
	return inverse, slopes, err
}
