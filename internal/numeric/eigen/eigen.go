// Package eigen finds the eigenvalues and eigenvectors of symmetric matrices.
//
// Block reflectors reduce the matrix to a band, which is nearly all matrix
// products. Small reflectors chase the band down to a tridiagonal matrix, and
// divide and conquer solves that. Each step keeps its transformation in factors,
// so m eigenvectors cost O(n²m). Results are the same to the last bit on every
// kernel path and for any number of threads.
package eigen

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
)

// Decomposition holds a symmetric matrix's eigenvalues, and can give its eigenvectors.
type Decomposition struct {
	Values []float64 // Largest first.

	kernels
	// reflectors is the matrix's own memory. The block reflectors lie above its
	// diagonal, and those of the chase below.
	reflectors *matrix.Dense
	couplings  []*matrix.Dense // For each block reflector I + VCVᵀ, its C.
	tree       *merge
	slots      []int // Where the tree has each of Values.
}

// Decompose finds all eigenvalues of a symmetric matrix, from its upper triangle.
// It takes over a's memory.
func Decompose(ctx context.Context, a *matrix.Dense) (*Decomposition, error) {
	return decompose(ctx, kernelsOf[cpu.Best], a)
}

func decompose(ctx context.Context, k kernels, a *matrix.Dense) (*Decomposition, error) {
	if a.Rows != a.Cols {
		panic("eigen: the matrix is not square")
	}
	unit, err := normalize(a)
	if err != nil {
		return nil, err
	}
	d := &Decomposition{kernels: k, reflectors: a}
	b, err := d.reduceToBand(ctx)
	if err != nil {
		return nil, err
	}
	t := d.chase(ctx, b)
	if d.tree = t.solve(ctx, 0, a.Rows); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	d.slots = ascending(t.diagonal)
	slices.Reverse(d.slots)
	for _, slot := range d.slots {
		d.Values = append(d.Values, t.diagonal[slot]/unit)
	}
	return d, nil
}

// normalize multiplies a's upper triangle by a power of two that brings its
// largest cell near 1, and returns that power.
func normalize(a *matrix.Dense) (unit float64, err error) {
	var largest uint64 // As bits, magnitudes keep their order and NaN comes last.
	for i := range a.Rows {
		for _, x := range a.Row(i)[i:] {
			largest = max(largest, math.Float64bits(x)&^(1<<63))
		}
	}
	if largest >= math.Float64bits(math.Inf(1)) {
		return 0, errors.New("the numbers are too large to square; scale the columns first")
	}
	_, exponent := math.Frexp(math.Float64frombits(largest))
	unit = math.Ldexp(1, -min(max(exponent, -1000), 1000))
	for i := range a.Rows {
		floats.Scale(unit, a.Row(i)[i:])
	}
	return unit, nil
}

// ascending returns the indices of values, that of the smallest first.
func ascending(values []float64) []int {
	return indices.Sorted(len(values), func(a, b int) int { return cmp.Or(cmp.Compare(values[a], values[b]), a-b) })
}

// Vectors returns the orthonormal eigenvectors of the first m Values, one in each
// row. Their signs are arbitrary. Few cost much less than all.
func (d *Decomposition) Vectors(ctx context.Context, m int) (*matrix.Dense, error) {
	n := len(d.Values)
	vectors := matrix.New(m, n)
	if m == 0 {
		return vectors, nil
	}
	// Here the vectors are columns, in whole strips.
	z := matrix.New(n, (m+width-1)/width*width)
	for j, slot := range d.slots[:m] {
		z.Row(slot)[j] = 1
	}
	d.tree.undo(ctx, z, m)
	d.undoChase(ctx, z)
	if err := d.undoBand(ctx, linalg.Of(z).ColRange(0, m)); err != nil {
		return nil, err
	}
	for i := range n {
		for j, x := range z.Row(i)[:m] {
			vectors.Data[j*n+i] = x
		}
	}
	return vectors, nil
}
