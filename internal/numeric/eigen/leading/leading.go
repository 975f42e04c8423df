// Package leading finds the first few eigenpairs of a large symmetric matrix by
// the block Lanczos method, which needs only products with the matrix.
package leading

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/eigen"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/linalg/skinny"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// Pairs holds eigenvalues, largest first, and the unit vectors of the first of
// them, one in each row.
type Pairs struct {
	Values  []float64
	Vectors *matrix.Dense
}

// Small is the side up to which finding every eigenvalue costs little.
const Small = 500

// tolerance bounds a pair's residual, as a share of the largest eigenvalue. The
// error of the eigenvalue itself is about its square.
const tolerance = 1e-10

// quickForAll is the side up to which finding every eigenvalue takes no longer than
// iterating on a flat spectrum.
const quickForAll = 3000

// MaxForAll is the side up to which finding every eigenvalue is worth the wait.
const MaxForAll = 6000

// Of returns m pairs of a. For a Small matrix, and wherever else that is as quick,
// it is WithAllValues. Otherwise it leaves a as it is.
func Of(ctx context.Context, a *matrix.Dense, m int) (*Pairs, error) {
	if a.Rows > Small {
		times := func(rows *matrix.Dense) (*matrix.Dense, error) { return skinny.Mix(ctx, rows, a) }
		if pairs, err := Iterate(ctx, times, a.Rows, m, a.Rows); pairs != nil || err != nil {
			return pairs, err
		}
	}
	return WithAllValues(ctx, a, m)
}

// WithAllValues returns m pairs of a and its other eigenvalues, and takes over its memory.
func WithAllValues(ctx context.Context, a *matrix.Dense, m int) (*Pairs, error) {
	all, err := eigen.Decompose(ctx, a)
	if err != nil {
		return nil, err
	}
	vectors, err := all.Vectors(ctx, m)
	return &Pairs{all.Values, vectors}, err
}

// Iterate returns m pairs of the matrix of that side by which times multiplies
// rows. It returns nil once it sees that they need more products than it may make.
func Iterate(ctx context.Context, times func(rows *matrix.Dense) (*matrix.Dense, error), side, m, products int) (*Pairs, error) {
	width := (m + 11) / 8 * 8
	products = min(products, side/3/width)
	k := krylov{ctx: ctx, basis: matrix.New(0, side), images: matrix.New(0, side), draw: random.New(0, "lanczos").NormFloat64}
	block := matrix.New(width, side)
	checked, lastResidual := 0, 0.0
	for done := 1; done <= products && products > 1; done++ {
		err := k.extend(block)
		if err != nil {
			return nil, err
		}
		if block, err = times(block); err != nil {
			return nil, err
		}
		appendRows(k.images, block)
		if done < max(2, checked+1+checked/3) && done < products {
			continue
		}
		pairs, residual, err := k.ritz(m)
		if err != nil || residual <= tolerance {
			return pairs, err
		}
		// Convergence speeds up as it goes, so allow three times the pace so far.
		if checked > 0 {
			pace := math.Log(lastResidual/residual) / float64(done-checked)
			reach, needed := pace*float64(products-done), math.Log(residual/tolerance)
			// A flat spectrum shows by a quarter of the way, and then all values come sooner.
			flat := side <= quickForAll && products >= 20 && done >= max(8, products/4) && 1.5*reach < needed
			if flat || products < 20 && 3*reach < needed {
				break
			}
		}
		checked, lastResidual = done, residual
	}
	return nil, nil
}

type krylov struct {
	ctx           context.Context
	basis, images *matrix.Dense // Orthonormal rows, and each times the matrix.
	draw          func() float64
}

func appendRows(to, rows *matrix.Dense) {
	to.Rows, to.Data = to.Rows+rows.Rows, append(to.Data, rows.Data...)
}

// extend makes a block orthonormal to the basis and adds it. A row with nothing
// new in it is drawn afresh. Passes repeat until one removes little from any row.
func (k krylov) extend(block *matrix.Dense) error {
	lengths := make([]float64, block.Rows)
	for settled := false; !settled; {
		for i := range lengths {
			lengths[i] = math.Sqrt(floats.Dot(block.Row(i), block.Row(i)))
		}
		if k.basis.Rows > 0 {
			overlap, err := skinny.Project(k.ctx, k.basis, block, make([]float64, block.Rows))
			if err != nil {
				return err
			}
			floats.Scale(-1, overlap.Data)
			if err := linalg.AddProduct(k.ctx, linalg.Of(block), linalg.Of(overlap).T(), linalg.Of(k.basis)); err != nil {
				return err
			}
		}
		settled = true
		for i, before := range lengths {
			row := block.Row(i)
			for j := range i {
				floats.AddScaled(row, -floats.Dot(row, block.Row(j)), block.Row(j))
			}
			after := math.Sqrt(floats.Dot(row, row))
			settled = settled && after > before/2
			if after <= 1e-14*before {
				for j := range row {
					row[j] = k.draw()
				}
				after = floats.Norm(row, 2)
			}
			floats.Scale(1/after, row)
		}
	}
	appendRows(k.basis, block)
	return nil
}

// ritz returns the best m pairs within the basis, and their largest relative residual.
func (k krylov) ritz(m int) (*Pairs, float64, error) {
	projected, err := linalg.Product(k.ctx, linalg.Of(k.basis), linalg.Of(k.images).T())
	if err != nil {
		return nil, 0, err
	}
	small, err := eigen.Decompose(k.ctx, projected)
	if err != nil {
		return nil, 0, err
	}
	mixes, err := small.Vectors(k.ctx, m)
	if err != nil {
		return nil, 0, err
	}
	// A product fails only by cancellation, which the second then reports too.
	vectors, _ := linalg.Product(k.ctx, linalg.Of(mixes), linalg.Of(k.basis))
	images, err := linalg.Product(k.ctx, linalg.Of(mixes), linalg.Of(k.images))
	residual := 0.0
	for i, value := range small.Values[:m] {
		floats.AddScaled(images.Row(i), -value, vectors.Row(i))
		residual = max(residual, floats.Norm(images.Row(i), 2))
	}
	if residual > 0 {
		residual /= floats.Norm(small.Values, math.Inf(1))
	}
	return &Pairs{slices.Clone(small.Values[:m]), vectors}, residual, err
}
