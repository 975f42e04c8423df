package concentration

import (
	"context"
	"math"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

const (
	// A tile is the pairs of a block and this many earlier rows.
	tileRows = 64
	// gapRuns is how many runs of gaps are made at a time. All norms read them
	// while they are in the first cache.
	gapRuns = 2 * chunkColumns
)

// A worker visits tiles on one thread.
type worker struct {
	*pass
	*kernels
	tile
	measures []*metric.Measure
	tallies  []tally // By norm, and then by dimension.
	block    []float64
	gaps     []float32
	sums     []float64 // A tile for each norm.
	roots    []float64
}

// A tally gathers the tiles of one norm and dimension.
type tally struct {
	// Of the block being visited. Distances are those of the sums times factor,
	// which follows the greatest sum, so that the roots stay in range.
	totals totals
	factor float64
	// Of all that the worker has visited.
	extremes
	least, greatest float64 // The estimated sums.
}

// A tile pairs the rows from firstLane up to endLane with height rows from
// firstRow, at lanes*row + lane. Only a pair whose row is below its lane counts.
type tile struct{ firstLane, endLane, firstRow, height int }

// fillUnused sets the cells that do not count.
func (t tile) fillUnused(sums []float64, value float64) {
	used := t.endLane - t.firstLane
	if used == lanes && t.firstRow+t.height <= t.firstLane {
		return
	}
	for row := range t.height {
		cells := sums[row*lanes:][:lanes]
		for lane := range min(lanes, t.firstRow+row+1-t.firstLane) {
			cells[lane] = value
		}
		for lane := used; lane < lanes; lane++ {
			cells[lane] = value
		}
	}
}

func newWorker(p *pass, path cpu.Path) *worker {
	w := &worker{
		pass: p, kernels: &assembly[path], tallies: make([]tally, len(p.norms)*len(p.dimensions)),
		block: make([]float64, lanes*p.rows.Cols), gaps: make([]float32, gapRuns*run),
		sums: make([]float64, len(p.norms)*tileRows*lanes), roots: make([]float64, tileRows*lanes),
	}
	for _, n := range p.norms {
		w.measures = append(w.measures, metric.NewMeasure(n.Distance, path))
	}
	for i := range w.tallies {
		w.tallies[i].least = math.Inf(1)
	}
	return w
}

func (w *worker) sumsOf(norm int) []float64 { return w.sums[norm*tileRows*lanes:][:w.height*lanes] }

// visitBlock returns each tally's moments over the pairs of a block's rows with earlier rows.
func (w *worker) visitBlock(ctx context.Context, first int) []moments {
	w.firstLane, w.endLane = first, min(first+lanes, w.rows.Rows)
	for lane := range lanes {
		for j, x := range w.scaled.Row(first + lane) {
			w.block[j*lanes+lane] = x
		}
	}
	for i := range w.tallies {
		w.tallies[i].totals, w.tallies[i].factor = totals{}, 0x1p300 // The first tile lowers it.
	}
	for w.firstRow = 0; w.firstRow < w.endLane-1; w.firstRow += tileRows {
		if ctx.Err() != nil {
			return nil
		}
		w.height = min(tileRows, first+lanes-w.firstRow)
		clear(w.sums)
		summed := 0
		for j, d := range w.dimensions {
			for ; summed < d; summed = min(d, summed+chunkColumns) {
				w.addColumns(summed, min(d-summed, chunkColumns))
			}
			for i := range w.norms {
				w.count(i, d, &w.tallies[i*len(w.dimensions)+j])
			}
		}
	}
	part := make([]moments, len(w.tallies))
	pairs := float64((w.endLane - first) * (w.endLane + first - 1) / 2)
	for i := range part {
		var sum, squares float64
		t := &w.tallies[i]
		for lane := range lanes {
			sum, squares = sum+t.totals[0][lane], squares+t.totals[1][lane]
		}
		logUnit := -math.Log2(t.factor) / w.norms[i/len(w.dimensions)].degree
		part[i] = moments{count: pairs, logUnit: logUnit, mean: sum / pairs, deviations: max(0, squares-sum*sum/pairs)}
	}
	return part
}

// addColumns adds the terms of some columns to every norm's sums.
func (w *worker) addColumns(from, columns int) {
	step := gapRuns / columns * runRows
	for row := 0; row < w.height; row += step {
		pairs := min(step, w.height-row) * lanes
		gaps := w.gaps[:pairs*columns]
		w.fillGaps(gaps, w.block[from*lanes:][:columns*lanes], w.scaled.Data[(w.firstRow+row)*w.scaled.Cols+from:], w.scaled.Cols)
		for i, n := range w.norms {
			w.addTerms(n, w.sumsOf(i)[row*lanes:][:pairs], gaps)
		}
	}
}

// count adds one norm's tile, summed over d columns, to its tally.
func (w *worker) count(norm, d int, t *tally) {
	n, sums := w.norms[norm], w.sumsOf(norm)
	w.fillUnused(sums, sums[w.endLane-1-w.firstLane])
	least, greatest := w.boundsOf(sums)
	t.least, t.greatest = min(t.least, least), max(t.greatest, greatest)
	lost := 2 * float64(d) * n.lost
	near, far := (t.least+lost)*(1+3*sumError), t.greatest*(1-3*sumError)-lost
	if least <= near || greatest >= far {
		w.measureExtremes(norm, d, t, near, far)
	}

	w.fillUnused(sums, 0)
	if excess := greatest * t.factor / n.ceiling; excess > 1+0x1p-50 {
		shrink := math.Pow(excess, -1/n.degree)
		for lane := range lanes {
			t.totals[0][lane] *= shrink
			t.totals[1][lane] *= shrink * shrink
		}
		t.factor = n.ceiling / greatest
	}
	if !n.anyRoot {
		w.addMoments(n, &t.totals, sums, t.factor)
		return
	}
	roots := w.roots[:len(sums)]
	for i, sum := range sums {
		roots[i] = sum * t.factor
	}
	metric.Powers(roots, roots, 1/n.degree)
	w.addMoments(n, &t.totals, roots, 1)
}

// measureExtremes measures exactly the pairs that could be the nearest or the farthest.
func (w *worker) measureExtremes(norm, d int, t *tally, near, far float64) {
	var key [1]metric.Key
	for i, sum := range w.sumsOf(norm) {
		if sum > near && sum < far {
			continue
		}
		if row, lane := w.firstRow+i/lanes, w.firstLane+i%lanes; row < lane && lane < w.endLane {
			other := matrix.Dense{Rows: 1, Cols: d, Data: w.rows.Row(row)[:d]}
			w.measures[norm].Keys(key[:], w.rows.Row(lane)[:d], &other, onlyRow)
			t.offer(measuredPair{Pair{int32(row), int32(lane)}, key[0]})
		}
	}
}

var onlyRow = []int32{0}
