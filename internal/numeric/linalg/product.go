// Package linalg multiplies float64 matrices on vector kernels and all cores.
// The order of each cell's terms depends on the shapes alone, so results are the
// same to the last bit on every kernel path and for any number of threads.
package linalg

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// Product returns ab.
func Product(ctx context.Context, a, b View) (*matrix.Dense, error) {
	c := matrix.New(a.Rows, b.Cols)
	return c, AddProduct(ctx, Of(c), a, b)
}

// AddProduct adds ab to c, which shares no cell with either.
func AddProduct(ctx context.Context, c, a, b View) error {
	return multiplier{kernel: kernelOf[cpu.Best]}.add(ctx, c, a, b)
}

// AddSymmetricProduct is AddProduct for a symmetric a, of which only the upper
// triangle counts. c is not a transposed view.
func AddSymmetricProduct(ctx context.Context, c, a, b View) error {
	return multiplier{kernel: kernelOf[cpu.Best], symmetric: true}.add(ctx, c, a, b)
}

// AddUpperProduct is AddProduct for the upper triangle of a square c, for half the
// work. It spoils the cells below the diagonal. c is not a transposed view.
func AddUpperProduct(ctx context.Context, c, a, b View) error {
	return multiplier{kernel: kernelOf[cpu.Best], upperOnly: true}.add(ctx, c, a, b)
}

// Gram returns aᵀa, for half the work of Product. Gram(ctx, a.T()) is aaᵀ.
func Gram(ctx context.Context, a View) (*matrix.Dense, error) {
	return gram(ctx, kernelOf[cpu.Best], a)
}

func gram(ctx context.Context, k kernel, a View) (*matrix.Dense, error) {
	n := a.Cols
	c := matrix.New(n, n)
	if err := (multiplier{kernel: k, upperOnly: true}).add(ctx, Of(c), a.T(), a); err != nil {
		return nil, err
	}
	// A band of columns at a time, so that each cache line is read once.
	parallel.Ranges(ctx, n, 32, func(from, to int) {
		for j := range to {
			for i := max(from, j+1); i < to; i++ {
				c.Data[i*n+j] = c.Data[j*n+i]
			}
		}
	})
	return c, nil
}

// A product with few cells and many terms has too few blocks to share among
// threads, so its terms are cut into slabs whose products are added in order.
const (
	fewCells     = 256 * 256
	maxSlabs     = 16
	minSlabDepth = 2048
)

type multiplier struct {
	kernel
	upperOnly bool // Cells below the diagonal may be left wrong.
	symmetric bool // The left factor is read from its upper triangle.
}

func (m multiplier) add(ctx context.Context, c, a, b View) error {
	if a.Cols != b.Rows || c.Rows != a.Rows || c.Cols != b.Cols {
		panic("linalg: the shapes do not match")
	}
	if c.colStep != 1 { // The kernels write along rows.
		if m.upperOnly || m.symmetric {
			panic("linalg: a triangular product cannot write to a transposed view")
		}
		c, a, b = c.T(), b.T(), a.T()
	}
	slabs := min(maxSlabs, a.Cols/minSlabDepth)
	if c.Rows*c.Cols > fewCells || slabs < 2 || m.symmetric {
		m.addBlocks(ctx, c, a, b, c.Rows*c.Cols*a.Cols > 1<<21)
		return ctx.Err()
	}
	parts := make([]*matrix.Dense, slabs)
	parallel.For(ctx, slabs, func(i int) {
		from, to := i*a.Cols/slabs, (i+1)*a.Cols/slabs
		parts[i] = matrix.New(c.Rows, c.Cols)
		m.addBlocks(ctx, Of(parts[i]), a.ColRange(from, to), b.RowRange(from, to), false)
	})
	for _, part := range parts {
		for i := range c.Rows {
			floats.Add(c.data[i*c.rowStep:][:c.Cols], part.Row(i))
		}
	}
	return ctx.Err()
}
