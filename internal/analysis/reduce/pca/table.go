package pca

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/eigen/leading"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/linalg/skinny"
	"whichnorm/internal/numeric/matrix"
)

// A table stands for x less its mean, without a centred copy.
type table struct {
	ctx  context.Context
	x    *matrix.Dense
	mean []float64 // Nil if x is centred already.
}

// wide reports whether XXᵀ is the smaller Gram matrix.
func (t table) wide() bool { return t.x.Cols > t.x.Rows }

// maxSide bounds the Gram matrix.
const maxSide = 20_000

// productsPerGram is the side at which a Gram matrix takes as long as one product
// with a table and its transpose.
const productsPerGram = 120

// decompose returns dims eigenpairs of the smaller of XᵀX and XXᵀ or, where dims
// is 0, the pca-k count of them.
func (t table) decompose(dims int) (*leading.Pairs, error) {
	side := min(t.x.Rows, t.x.Cols)
	dims = min(dims, side)
	if (dims == 0 || dims > side/20) && side > leading.MaxForAll {
		return nil, fmt.Errorf("PCA cannot find every component of %d rows and %d columns; ask for %d dimensions or fewer", t.x.Rows, t.x.Cols, side/20)
	}
	if products := side / productsPerGram; dims > 0 && products > 6 {
		pairs, err := leading.Iterate(t.ctx, t.timesGram, side, dims, products)
		if pairs != nil || err != nil {
			return pairs, err
		}
	}
	if side > maxSide {
		return nil, fmt.Errorf("the first %d components of %d rows and %d columns are too alike to separate; use a sample of at most %d rows", dims, t.x.Rows, t.x.Cols, maxSide)
	}
	if dims > 0 {
		gram, err := t.gram()
		if err != nil {
			return nil, err
		}
		return leading.Of(t.ctx, gram, dims)
	}
	all, err := t.spectrum()
	if err != nil {
		return nil, err
	}
	vectors, err := all.gram.Vectors(t.ctx, Kaiser(all.gram.Values, len(t.x.VaryingColumns())))
	return &leading.Pairs{Values: all.gram.Values, Vectors: vectors}, err
}

// gram returns the smaller of XᵀX and XXᵀ.
func (t table) gram() (*matrix.Dense, error) {
	tall := linalg.Of(t.x)
	if t.wide() {
		tall = tall.T()
	}
	gram, err := linalg.Gram(t.ctx, tall)
	if err != nil || t.mean == nil {
		return gram, err
	}
	if t.wide() {
		DoubleCentre(gram)
		return gram, nil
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

// mix returns a few rows times the centred table.
func (t table) mix(rows *matrix.Dense) (*matrix.Dense, error) {
	product, err := skinny.Mix(t.ctx, rows, t.x)
	for k := range rows.Rows {
		floats.AddScaled(product.Row(k), -floats.Sum(rows.Row(k)), t.mean)
	}
	return product, err
}

// project returns the centred table times the transpose of a few axes.
func (t table) project(axes *matrix.Dense) (*matrix.Dense, error) {
	origin := make([]float64, axes.Rows)
	for k := range origin {
		origin[k] = -floats.Dot(axes.Row(k), t.mean)
	}
	return skinny.Project(t.ctx, t.x, axes, origin)
}

// timesGram returns a few rows times the Gram matrix, without forming it.
func (t table) timesGram(rows *matrix.Dense) (_ *matrix.Dense, err error) {
	if t.wide() {
		if rows, err = t.mix(rows); err != nil {
			return nil, err
		}
	}
	scores, err := t.project(rows)
	if err != nil {
		return nil, err
	}
	rows = matrix.New(scores.Cols, scores.Rows)
	for k := range rows.Rows {
		copy(rows.Row(k), scores.Column(k))
	}
	if t.wide() {
		return rows, nil
	}
	return t.mix(rows)
}
