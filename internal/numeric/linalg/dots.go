package linalg

import (
	"context"

	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// DotBlock is the number of rows in a block of Dots: whole tiles of every kernel.
const DotBlock = 96

// Dots counts the large dot products among a matrix's rows without storing any.
type Dots struct {
	kernel
	depth       int
	left, right []float64 // The rows, packed as either factor.
}

// NewDots packs the rows of a, which has at least one column.
func NewDots(ctx context.Context, a View) *Dots { return newDots(ctx, kernelOf[cpu.Best], a) }

func newDots(ctx context.Context, k kernel, a View) *Dots {
	size := roundUp(a.Rows, DotBlock) * a.Cols
	d := &Dots{k, a.Cols, make([]float64, size), make([]float64, size)}
	parallel.Ranges(ctx, a.Rows, 16*DotBlock, func(from, to int) {
		a.RowRange(from, to).pack(d.left[from*a.Cols:], k.rows)
		a.RowRange(from, to).pack(d.right[from*a.Cols:], k.cols)
	})
	return d
}

// Count returns how many products of a row of one block with a row of another, or
// of the same, are at least the given positive number.
func (d *Dots) Count(block, other int, least float64) int64 {
	size := DotBlock * d.depth
	left, right := d.left[block*size:][:size], d.right[other*size:][:size]
	counts := new([8]int64)
	for i := 0; i < size; i += d.rows * d.depth {
		for j := 0; j < size; j += d.cols * d.depth {
			d.countTile(counts, least, left[i:], right[j:], d.depth)
		}
	}
	var total int64
	for _, count := range counts {
		total += count
	}
	return total
}
