package pca

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// A centring takes the mean out of a table. Most tables need no copy for that:
// their mean is removed from the products. Only one that is far from the origin,
// or whose squares leave the range of a float64, is first moved and scaled.
type centring struct {
	Origin    []float64 // Subtracted in a copy, or nil.
	Unit      float64   // A power of two that multiplies the copy.
	Remaining []float64 // The mean after that.
	squares   float64   // The sum of squares about the mean, after that.
	offset    float64   // What the mean adds to that sum.
}

// maxOffset is the ratio of offset to squares up to which cancellation is harmless.
const maxOffset = 100

func centre(ctx context.Context, x *matrix.Dense) (centring, table) {
	c := centring{Unit: 1}
	if t := c.measure(ctx, x); c.squares > 0x1p-400 && c.squares < 0x1p400 && c.offset <= maxOffset*c.squares {
		return c, t
	}
	// Any row is near enough to the mean, and it turns a constant column into exact zeros.
	c.Origin = x.Row(0)
	low, high := x.Bounds(0, x.Rows)
	widest := 0.0
	for j, origin := range c.Origin {
		widest = max(widest, high[j]/2-origin/2, origin/2-low[j]/2)
	}
	_, exponent := math.Frexp(widest)
	c.Unit = math.Ldexp(1, -min(max(exponent, -1000), 1000))
	t := c.measure(ctx, c.prepare(ctx, x))
	return c, t
}

func (c *centring) measure(ctx context.Context, x *matrix.Dense) table {
	sums, squares := sumsAndSquares(ctx, x)
	t := table{ctx: ctx, x: x, mean: sums}
	floats.Scale(1/float64(x.Rows), t.mean)
	c.Remaining, c.offset = t.mean, float64(x.Rows)*floats.Dot(t.mean, t.mean)
	c.squares = squares - c.offset
	return t
}

// sumsAndSquares returns the sum of each column, and of every cell's square.
func sumsAndSquares(ctx context.Context, x *matrix.Dense) ([]float64, float64) {
	size := max(1+x.Rows/16, (1<<17)/(x.Cols+1))
	sums := matrix.New((x.Rows+size-1)/size, x.Cols)
	squares := make([]float64, sums.Rows)
	parallel.Ranges(ctx, x.Rows, size, func(from, to int) {
		// A few rows at a time, which the second pass finds in the cache.
		sum, batch := sums.Row(from/size), 1+2048/x.Cols
		for ; from < to; from += batch {
			cells := x.Data[from*x.Cols : min(from+batch, to)*x.Cols]
			squares[from/size] += floats.Dot(cells, cells)
			for ; len(cells) > 0; cells = cells[x.Cols:] {
				floats.AddScaled(sum, 1, cells[:x.Cols])
			}
		}
	})
	total := make([]float64, x.Cols)
	for part := range sums.Rows {
		floats.Add(total, sums.Row(part))
	}
	return total, floats.Sum(squares)
}

func (c centring) prepare(ctx context.Context, x *matrix.Dense) *matrix.Dense {
	if c.Origin == nil {
		return x
	}
	moved, twice := matrix.New(x.Rows, x.Cols), 2*c.Unit
	parallel.Ranges(ctx, x.Rows, 1+(1<<16)/x.Cols, func(from, to int) {
		for i := from; i < to; i++ {
			row, out := x.Row(i), moved.Row(i)
			for j, origin := range c.Origin {
				out[j] = (row[j]/2 - origin/2) * twice
			}
		}
	})
	return moved
}
