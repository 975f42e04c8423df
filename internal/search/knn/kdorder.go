package knn

import (
	"context"
	"math"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/packed"
	"whichnorm/internal/sys/parallel"
)

// kdOrder sorts rows so that each run of tile.Side is a leaf of a k-d tree. The
// node of blocks [lo, hi) has the children [lo, mid) and [mid, hi), with mid = (lo+hi)/2.
func kdOrder(ctx context.Context, data *matrix.Dense, rows []int32, f *rescaling) []int32 {
	t := &kdBuilder{data: data, rescaling: f, items: packed.Make[uint64](len(rows))}
	for i, row := range rows {
		t.items[i] = uint64(row)
	}
	t.divide(ctx, 0, blocksFor(len(rows)), make([]float64, 2*data.Cols))
	ordered := packed.Make[int32](len(rows) + tile.Side)[:len(rows)]
	for i, item := range t.items {
		ordered[i] = int32(item)
	}
	return ordered
}

func blocksFor(rows int) int { return (rows + tile.Side - 1) / tile.Side }

type kdBuilder struct {
	data      *matrix.Dense
	rescaling *rescaling
	items     []uint64 // A sortable cell above a row number, so no two are equal.
}

func (t *kdBuilder) divide(ctx context.Context, lo, hi int, scratch []float64) {
	if hi-lo < 2 {
		return
	}
	mid := (lo + hi) / 2
	items := t.items[lo*tile.Side : min(hi*tile.Side, len(t.items))]
	column := t.widestColumn(items, scratch)
	cells, stride := t.data.Data[column:], t.data.Cols
	centre, scale := t.rescaling.centre[column], t.rescaling.scale
	for i, item := range items {
		bits := math.Float32bits(float32((cells[int(int32(item))*stride] - centre) * scale))
		items[i] = uint64(bits^(uint32(int32(bits)>>31)|1<<31))<<32 | item&math.MaxUint32
	}
	selectNth(items, (mid-lo)*tile.Side)
	if len(items)*(stride+8) > 1<<16 {
		cuts := [...]int{lo, mid, hi}
		parallel.For(ctx, 2, func(half int) { t.divide(ctx, cuts[half], cuts[half+1], make([]float64, len(scratch))) })
		return
	}
	t.divide(ctx, lo, mid, scratch)
	t.divide(ctx, mid, hi, scratch)
}

// widestColumn returns the column with the greatest variance in a sample.
func (t *kdBuilder) widestColumn(items []uint64, scratch []float64) (widest int) {
	clear(scratch)
	origin := t.data.Row(int(int32(items[0])))
	sums, squares := scratch[:len(origin)], scratch[len(origin):][:len(origin)]
	samples := min(max(len(items)/4, 12), max(512/len(origin), 6), 128, len(items))
	for i, step := 1, len(items)/samples; i < samples; i++ {
		for j, v := range t.data.Row(int(int32(items[i*step])))[:len(origin)] {
			gap := float64((v - origin[j]) * t.rescaling.scale)
			sums[j] += gap
			squares[j] += float64(gap * gap) // Unfused, so that all processors build one tree.
		}
	}
	greatest := 0.0
	for j, sum := range sums {
		if spread := float64(squares[j]*float64(samples)) - float64(sum*sum); spread > greatest {
			widest, greatest = j, spread
		}
	}
	return widest
}

// selectNth moves the n least of some different items to the front, and the next
// least after them. Its partition has no branch that depends on the data.
func selectNth[T ~uint64](items []T, n int) {
	random := uint64(len(items))
	for len(items) > 1 {
		last := len(items) - 1
		var picks [3]int
		for i := range picks {
			random = random*6364136223846793005 + 1442695040888963407
			picks[i] = int(random >> 32 * uint64(len(items)) >> 32)
		}
		a, b, c := items[picks[0]], items[picks[1]], items[picks[2]]
		pivot, at := max(min(a, b), min(max(a, b), c)), picks[0]
		if pivot == b {
			at = picks[1]
		}
		if pivot == c {
			at = picks[2]
		}
		items[at] = items[last]
		less := partition(items[:last], pivot)
		items[last] = items[less]
		items[less] = pivot
		switch {
		case n == less:
			return
		case n < less:
			items = items[:less]
		default:
			items, n = items[less+1:], n-less-1
		}
	}
}

func partition[T ~uint64](items []T, pivot T) (less int) {
	for i, item := range items {
		items[i] = items[less]
		items[less] = item
		var step int
		if item < pivot {
			step = 1
		}
		less += step
	}
	return less
}
