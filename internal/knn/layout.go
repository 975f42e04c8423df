package knn

import (
	"math"
	"sync"

	"whichnorm/internal/matrix"
	"whichnorm/internal/parallel"
	"whichnorm/internal/tile"
)

// A layout holds rows as blocks of framed float32 cells, in k-d order. A row's
// place in that order is its slot.
type layout struct {
	data   *matrix.Dense
	blocks int
	rows   []int32 // Each slot's row of data, or -1 in the padding of the last block.
	// groups keeps slots with equal numbers apart. A row with no group has its own.
	groups  []int32
	cells   []float32
	sizes   []float32 // Σ|cell| of each slot.
	lengths []float32 // The Euclidean length of each slot.
	splits  []split
	rounded []int32 // The blocks on the index's grid, once it has one.
}

func newLayout(data *matrix.Dense, rows []int32, groupOf func(row int32) int32, f *frame) *layout {
	ordered, splits := kdOrder(data, rows, f)
	slots := len(splits) * tile.Side
	l := &layout{
		data: data, blocks: len(splits), splits: splits, rows: make([]int32, slots), groups: make([]int32, slots),
		cells: make([]float32, slots*data.Cols), sizes: make([]float32, slots), lengths: make([]float32, slots),
	}
	parallel.Ranges(slots, l.blocksPerRange()*tile.Side, func(from, to int) {
		for slot := from; slot < to; slot++ {
			// Padding repeats the last row, which keeps the last box tight.
			row := ordered[min(slot, len(ordered)-1)]
			l.rows[slot], l.groups[slot] = row, groupOf(row)
			if slot >= len(ordered) {
				l.rows[slot] = -1
			}
			cells := l.block(slot / tile.Side)[slot%tile.Side:]
			var size, square float64
			for j, v := range data.Row(int(row)) {
				cell := f.cell(v, j)
				cells[j*tile.Side] = cell
				size += math.Abs(float64(cell))
				square += float64(cell) * float64(cell)
			}
			l.sizes[slot], l.lengths[slot] = float32(size), float32(math.Sqrt(square))
		}
	})
	return l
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
func (l *layout) round(grid *tile.Grid) {
	l.rounded = make([]int32, l.blocks*grid.BlockSize())
	var mutex sync.Mutex
	parallel.Ranges(l.blocks, l.blocksPerRange(), func(from, to int) {
		worst := 0.0
		for b := from; b < to; b++ {
			worst = max(worst, grid.Round(l.roundedBlock(b), l.block(b), l.lengths[b*tile.Side:]))
		}
		mutex.Lock()
		defer mutex.Unlock()
		grid.Error = max(grid.Error, worst)
	})
}

// boxes holds the least and greatest cell of each column, for every node of a
// layout's tree.
type boxes struct {
	bounds []float32
	size   int
}

// of returns the box of the node of blocks [lo, hi).
func (b boxes) of(lo, hi int) []float32 {
	node := 2 * lo
	if hi-lo > 1 {
		node = (lo+hi)/2*2 - 1
	}
	return b.bounds[node*b.size:][:b.size]
}

func newBoxes(l *layout) boxes {
	b := boxes{size: 2 * l.data.Cols, bounds: make([]float32, 4*l.blocks*l.data.Cols)}
	parallel.Ranges(l.blocks, l.blocksPerRange(), func(from, to int) {
		for leaf := from; leaf < to; leaf++ {
			box, cells := b.of(leaf, leaf+1), l.block(leaf)
			for j := range l.data.Cols {
				least, greatest := int32(math.MaxInt32), int32(math.MinInt32)
				for _, cell := range (*[tile.Side]float32)(cells[j*tile.Side:]) {
					rank := signedOrder(int32(math.Float32bits(cell)))
					least, greatest = min(least, rank), max(greatest, rank)
				}
				box[2*j], box[2*j+1] = math.Float32frombits(uint32(signedOrder(least))), math.Float32frombits(uint32(signedOrder(greatest)))
			}
		}
	})
	b.enclose(0, l.blocks)
	return b
}

// signedOrder maps a float's bits to an integer of the same order, and back.
// Integer minima need no branch and no care for NaN.
func signedOrder(bits int32) int32 { return bits ^ int32(uint32(bits>>31)>>1) }

func (b boxes) enclose(lo, hi int) []float32 {
	box := b.of(lo, hi)
	if hi-lo > 1 {
		left, right := b.enclose(lo, (lo+hi)/2), b.enclose((lo+hi)/2, hi)
		for j := 0; j < len(box); j += 2 {
			box[j], box[j+1] = min(left[j], right[j]), max(left[j+1], right[j+1])
		}
	}
	return box
}
