// Package subset selects the columns that best predict some targets. The
// criterion is the R² of a least-squares fit with an intercept, averaged over the
// targets. A column that is constant, or a linear combination of those already
// chosen, is never chosen, so a search may return fewer columns than were asked for.
package subset

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// Selection is the outcome of a search.
type Selection struct {
	Columns []int // In the order of choice for Forward, and otherwise rising.
	R2      float64
	Path    []Step
}

// A Step adds a column or, in Backward, removes one.
type Step struct {
	Column int
	Size   int     // The number of columns after it.
	R2     float64 // After it.
}

const (
	// dependent is the share of a column's variance below which its residual is rounding.
	dependent = 1e-10
	// tied is the difference within which two R² are equal, and the earlier column is kept.
	tied = 1e-12
)

// A problem holds z-scored columns. Its targets are scaled so that sums of squares
// over all of them are mean R².
type problem struct {
	z        *matrix.Dense
	variance []float64     // 1, or 0 for a constant column.
	cross    *matrix.Dense // Each column's covariance with each target.
	gram     *matrix.Dense // The correlations, where computing them all pays.
	columns  *matrix.Dense // From preciseColumns, and so nil for most tables.
}

func newProblem(ctx context.Context, x, targets *matrix.Dense) (*problem, error) {
	columns, varying := x.VaryingColumns(), float64(len(targets.VaryingColumns()))
	if varying == 0 {
		return nil, errors.New("the target is the same in every row, so no column predicts it; choose another label or target")
	}
	if len(columns) == 0 {
		return nil, errors.New("every column is constant, so there is nothing to select")
	}
	p := &problem{z: scale.Fit(ctx, scale.ZScore, x).Apply(ctx, x)}
	p.allowOnly(columns)
	p.columns = preciseColumns(ctx, p.z)
	var err error
	p.cross, err = linalg.Product(ctx, linalg.Of(p.z).T(), linalg.Of(scale.Fit(ctx, scale.ZScore, targets).Apply(ctx, targets)))
	floats.Scale(1/(float64(x.Rows-1)*math.Sqrt(varying)), p.cross.Data)
	return p, err
}

// allowOnly rules out every other column, as if it were constant.
func (p *problem) allowOnly(columns []int) {
	p.variance = make([]float64, p.z.Cols)
	for _, j := range columns {
		p.variance[j] = 1
	}
}

func (p *problem) correlateAll(ctx context.Context) (err error) {
	if p.gram, err = linalg.Gram(ctx, linalg.Of(p.z)); err == nil {
		floats.Scale(1/float64(p.z.Rows-1), p.gram.Data)
	}
	return err
}

// correlations returns a new slice of column j's correlation with every column.
func (p *problem) correlations(ctx context.Context, j int) ([]float64, error) {
	if p.gram != nil {
		return slices.Clone(p.gram.Row(j)), nil
	}
	z := linalg.Of(p.z)
	row, err := linalg.Product(ctx, z.ColRange(j, j+1).T(), z)
	floats.Scale(1/float64(p.z.Rows-1), row.Data)
	return row.Data, err
}

// residuals holds what the chosen columns leave unexplained of every column.
type residuals struct {
	variance  []float64
	cross     *matrix.Dense
	factor    []float64 // The last chosen column's row of the Cholesky factor.
	weights   []float64 // That row's entries for the targets.
	r2        float64
	columns   *matrix.Dense // The residuals themselves, where the problem has precise columns.
	dependent float64
}

func (p *problem) newResiduals() *residuals {
	clone := func(m *matrix.Dense) *matrix.Dense {
		return &matrix.Dense{Rows: m.Rows, Cols: m.Cols, Data: slices.Clone(m.Data)}
	}
	r := &residuals{variance: slices.Clone(p.variance), cross: clone(p.cross), weights: make([]float64, p.cross.Cols), dependent: dependent}
	if p.columns != nil {
		r.columns, r.dependent = clone(p.columns), preciselyDependent
	}
	return r
}

// best returns the column, from a given one on, that adds most to R², or -1.
func (r *residuals) best(from int) (column int, gain float64) {
	column, gain = -1, -1
	targets := r.cross.Cols
	for j := from; j < len(r.variance); j++ {
		squares := 0.0
		for _, c := range r.cross.Data[j*targets:][:targets] {
			squares += float64(c * c)
		}
		if v := r.variance[j]; squares > (gain+tied)*v && v > r.dependent {
			column, gain = j, squares/v
		}
	}
	return column, gain
}

// choose sets r to before less column j, for the columns from a given one on. r
// may be before. r.factor holds j's residual covariances, and is scaled in place.
func (r *residuals) choose(before *residuals, j, from int) {
	shrink, targets := 1/math.Sqrt(before.variance[j]), len(r.weights)
	r.r2 = before.r2
	for t, c := range before.cross.Row(j) {
		r.weights[t] = c * shrink
		r.r2 += float64(r.weights[t] * r.weights[t])
	}
	precise := r.columns != nil
	if precise {
		r.project(before, j, from)
	}
	for l := from; l < len(r.variance); l++ {
		f := r.factor[l]
		if !precise {
			f *= shrink
			r.factor[l], r.variance[l] = f, before.variance[l]-float64(f*f)
		}
		for t, w := range r.weights {
			r.cross.Data[l*targets+t] = before.cross.Data[l*targets+t] - float64(f*w)
		}
	}
}

// Forward adds the most useful column, count times.
func Forward(ctx context.Context, x, targets *matrix.Dense, count int) (*Selection, error) {
	p, err := newProblem(ctx, x, targets)
	if err != nil {
		return nil, err
	}
	search, err := p.forward(ctx, count)
	return &search.Selection, err
}

// A forwardSearch is a Cholesky factorisation that pivots on the gain in R².
type forwardSearch struct {
	Selection
	factors, weights [][]float64
}

func (p *problem) forward(ctx context.Context, count int) (search forwardSearch, err error) {
	count = min(count, p.z.Cols, p.z.Rows-1)
	// One row of correlations reads the whole table, which takes as long as about 64 rows of a product.
	if p.gram == nil && p.z.Cols <= min(64*count, 4096) {
		if err := p.correlateAll(ctx); err != nil {
			return search, err
		}
	}
	r := p.newResiduals()
	for len(search.Columns) < count {
		j, _ := r.best(0)
		if j < 0 {
			break
		}
		if r.factor, err = p.correlations(ctx, j); err != nil || ctx.Err() != nil {
			return search, ctx.Err()
		}
		parallel.Ranges(ctx, len(r.factor), 1024, func(from, to int) {
			for _, earlier := range search.factors {
				floats.AddScaled(r.factor[from:to], -earlier[j], earlier[from:to])
			}
		})
		r.choose(r, j, 0)
		r.variance[j] = 0
		search.factors, search.weights = append(search.factors, r.factor), append(search.weights, slices.Clone(r.weights))
		search.add(j, r.r2)
	}
	return search, nil
}

func (s *Selection) add(column int, r2 float64) {
	s.Columns, s.R2 = append(s.Columns, column), min(r2, 1)
	s.Path = append(s.Path, Step{column, len(s.Columns), s.R2})
}
