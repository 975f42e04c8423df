// Package skinny multiplies a large matrix in place where the other factor is
// narrow. Package linalg first copies its factors into panels, which for
// such shapes takes longer than the arithmetic. Results are the same to the last
// bit on every kernel path and for any number of threads.
package skinny

import (
	"context"

	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

const (
	// maxFew is the width of the narrow factor past which linalg is quicker.
	maxFew = 64
	// shortRow is the length up to which the processor's prefetcher sees no pattern in rows.
	shortRow = 256
)

// cellsPerShare is the part of the large matrix that is worth a thread.
const cellsPerShare = 1 << 16

func tiles(n, size int) int { return (n + size - 1) / size }

// start returns where tile t starts. The last is moved back to fit, so it may
// overlap the one before.
func start(t, size, n int) int { return min(t*size, n-size) }

// Project returns x times the transpose of few, plus origin in every row.
func Project(ctx context.Context, x, few *matrix.Dense, origin []float64) (*matrix.Dense, error) {
	product := matrix.New(x.Rows, few.Rows)
	if x.Rows < tileRows || few.Rows > maxFew {
		for i := range x.Rows {
			copy(product.Row(i), origin)
		}
		return product, linalg.AddProduct(ctx, linalg.Of(product), linalg.Of(x), linalg.Of(few).T())
	}
	panels, origins := matrix.New(tiles(few.Rows, tileCols), x.Cols*tileCols), make([]tile, tiles(few.Rows, tileCols))
	for j := range few.Rows {
		for k, cell := range few.Row(j) {
			panels.Row(j / tileCols)[k*tileCols+j%tileCols] = cell
		}
		for i := range tileRows {
			origins[j/tileCols][i][j%tileCols] = origin[j]
		}
	}
	parallel.Ranges(ctx, tiles(x.Rows, tileRows), 1+cellsPerShare/(tileRows*x.Cols), func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		c := new(tile)
		for t := from; t < to; t++ {
			top := start(t, tileRows, x.Rows)
			for p := range origins {
				*c = origins[p]
				ahead := &panels.Row(p)[0]
				if x.Cols <= shortRow {
					ahead = &x.Data[min(top+2*tileRows, x.Rows-1)*x.Cols]
				}
				c.add(cpu.Best, x.Data[top*x.Cols:], x.Cols, panels.Row(p), tileCols, x.Cols, ahead)
				for i := t * tileRows; i < top+tileRows; i++ {
					copy(product.Row(i)[p*tileCols:], c[i-top][:])
				}
			}
		}
	})
	return product, ctx.Err()
}

// Mix returns few times x.
func Mix(ctx context.Context, few, x *matrix.Dense) (*matrix.Dense, error) {
	if x.Cols <= shortRow || few.Rows < tileRows || few.Rows > maxFew {
		return linalg.Product(ctx, linalg.Of(few), linalg.Of(x))
	}
	// A range of columns takes a few rows at a time, so that the prefetcher can follow each.
	const depth = 8
	product, high, wide := matrix.New(few.Rows, x.Cols), tiles(few.Rows, tileRows), tiles(x.Cols, tileCols)
	parallel.Ranges(ctx, wide, tiles(wide, 2*tiles(wide, 256)), func(from, to int) {
		sums := make([]tile, (to-from)*high)
		for k := 0; k < x.Rows && ctx.Err() == nil; k += depth {
			for t := from; t < to; t++ {
				for h := range high {
					sums[(t-from)*high+h].add(cpu.Best, few.Data[start(h, tileRows, few.Rows)*few.Cols+k:], few.Cols,
						x.Data[k*x.Cols+start(t, tileCols, x.Cols):], x.Cols, min(depth, x.Rows-k), &few.Data[0])
				}
			}
		}
		for at := range sums {
			t, top := from+at/high, start(at%high, tileRows, few.Rows)
			for i := range tileRows {
				copy(product.Row(top + i)[t*tileCols:], sums[at][i][t*tileCols-start(t, tileCols, x.Cols):])
			}
		}
	})
	return product, ctx.Err()
}
