package knn

import (
	"context"
	"math"
	"slices"
	"sync"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/packed"
	"whichnorm/internal/sys/parallel"
)

// A layout holds rows as blocks of rescaled float32 cells, in k-d order. A row's
// place in that order is its slot.
type layout struct {
	data   *matrix.Dense
	blocks int
	rows   []int32 // Each slot's row of data, or -1 in the padding of the last block.
	// groups keeps slots with equal numbers apart. A row with no group has its own.
	groups  []int32
	cells   []float32
	lengths []float32 // The Euclidean length of each slot.
	rounded []int32   // The blocks on the index's grid, once it has one.
}

func (x *index) newLayout(ctx context.Context, data *matrix.Dense, rows []int32, groupOf func(row int32) int32) *layout {
	l := &layout{data: data, blocks: blocksFor(len(rows)), rows: kdOrder(ctx, data, rows, &x.rescaling)}
	slots, last := l.blocks*tile.Side, l.rows[len(rows)-1]
	// Padding repeats the last row, which keeps the last box tight.
	l.rows = append(l.rows, slices.Repeat([]int32{last}, slots-len(rows))...)
	l.groups, l.cells, l.lengths = packed.Make[int32](slots), packed.Make[float32](slots*data.Cols), packed.Make[float32](slots)
	parallel.Ranges(ctx, l.blocks, l.blocksPerRange(), func(from, to int) {
		for b := from; b < to; b++ {
			tile.Prefetch(x.path, data.Data, data.Cols, blockOf(l.rows, min(b+2, to-1)))
			l.fill(b, blockOf(l.rows, b)[:], groupOf, &x.rescaling)
		}
	})
	for slot := len(rows); slot < slots; slot++ {
		l.rows[slot] = -1
	}
	return l
}

// fill sets the first lanes of a block to some rows.
func (l *layout) fill(b int, rows []int32, groupOf func(row int32) int32, f *rescaling) {
	// So many columns of a block stay in the first-level cache while its lanes are written.
	const step = 128
	var squares [tile.Side]float64
	cells := l.block(b)
	for first := 0; first < l.data.Cols; first += step {
		for lane, row := range rows {
			squares[lane] += f.place(cells[first*tile.Side+lane:], l.data.Row(int(row))[first:min(first+step, l.data.Cols)], first)
		}
	}
	for lane, row := range rows {
		l.groups[b*tile.Side+lane], l.lengths[b*tile.Side+lane] = groupOf(row), float32(math.Sqrt(squares[lane]))
	}
}

// blockOf returns the numbers that are kept for the slots of a block.
func blockOf[T int32 | float32 | tile.Value](perSlot []T, block int) *[tile.Side]T {
	return (*[tile.Side]T)(perSlot[block*tile.Side:])
}

// blocksPerRange sizes the pieces of a parallel loop over all cells.
func (l *layout) blocksPerRange() int { return 1 + 2048/l.data.Cols }

func (l *layout) block(b int) []float32 {
	size := tile.Side * l.data.Cols
	return l.cells[b*size:][:size]
}

func (l *layout) roundedBlock(b int) []int32 {
	size := len(l.rounded) / l.blocks
	return l.rounded[b*size:][:size]
}

// round puts the blocks on a grid, and raises its Error to cover them.
func (l *layout) round(ctx context.Context, path cpu.Path, grid *tile.Grid) {
	l.rounded = packed.Make[int32](l.blocks * grid.BlockSize())
	var mutex sync.Mutex
	parallel.Ranges(ctx, l.blocks, l.blocksPerRange(), func(from, to int) {
		worst := 0.0
		for b := from; b < to; b++ {
			worst = max(worst, grid.Round(path, l.roundedBlock(b), l.block(b), blockOf(l.lengths, b)))
		}
		mutex.Lock()
		defer mutex.Unlock()
		grid.Error = max(grid.Error, worst)
	})
}
