// Package eigen finds the eigenvalues and eigenvectors of symmetric matrices, and
// the principal components of tables.
package eigen

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"whichnorm/internal/matrix"
)

// Decomposition holds a symmetric matrix's eigenvalues, and can give its eigenvectors.
type Decomposition struct {
	Values  []float64 // Largest first.
	vectors mat.Dense
}

// Decompose finds all eigenvalues of a, which is symmetric and finite. It takes over a's memory.
func Decompose(ctx context.Context, a *matrix.Dense) (*Decomposition, error) {
	d := new(Decomposition)
	if a.Rows == 0 {
		return d, nil
	}
	var solver mat.EigenSym
	if !solver.Factorize(mat.NewSymDense(a.Rows, a.Data), true) {
		return nil, errors.New("eigen: the eigenvalues did not converge")
	}
	d.Values = solver.Values(nil)
	slices.Reverse(d.Values)
	solver.VectorsTo(&d.vectors)
	return d, ctx.Err()
}

// Vectors returns the orthonormal eigenvectors of the first m Values, one in each
// row. Their signs are arbitrary. Few cost much less than all.
func (d *Decomposition) Vectors(ctx context.Context, m int) (*matrix.Dense, error) {
	n := len(d.Values)
	vectors := matrix.New(m, n)
	for i := range m {
		mat.Col(vectors.Row(i), n-1-i, &d.vectors)
	}
	return vectors, ctx.Err()
}
