package knn

import (
	"math"

	"whichnorm/internal/search/tile"
)

// walksAlone reports whether each query should walk the tree by itself. New rows that lie
// far apart share few boxes, and would be offered the neighbours of all the others.
func (w *walker) walksAlone(s *estimator) bool {
	const fewColumns, rowsPerQuery = 4, 64
	queries := w.queries.data.Rows
	return !w.leavesOneOut() && !w.grouped && s.sums == nil && w.kernel.SumsStrips() &&
		(queries == 1 || w.columns() <= fewColumns && len(w.known.rows) >= queries*rowsPerQuery)
}

// descendAlone is descend for one lane. It takes the children in the order of their distance.
func (w *walker) descendAlone(n *node, lane int) {
	w.kernel.SumBoxes(w.values[:], w.lanes, n.boxes, nil)
	w.cycles += float64(w.columns())*(w.columnCycles+tile.Side) + tileOverhead
	var room [tile.Side]int // A child's value above its number.
	count, limit := 0, &w.limits[lane]
	for child := range len(n.starts) - 1 {
		value := int(w.values[0][uint8(child*tile.Side+lane)])
		room[count%tile.Side] = value*tile.Side + child
		count += int(uint(value-int(*limit)-1) >> 63)
	}
	// Each turn takes the least of those that come after the last one.
	for last := -1; ; {
		next := uint(math.MaxInt)
		for _, child := range room[:count] {
			next = min(next, uint(child-last-1))
		}
		if next == math.MaxInt {
			return
		}
		if last += int(next) + 1; last/tile.Side > int(*limit) {
			return
		}
		if child := last % tile.Side; n.children != nil {
			w.descendAlone(n.children[child], lane)
		} else {
			w.hits = tile.Hits{1 << lane}
			w.sumStrips(n.starts[child], 1, &w.hits)
		}
	}
}
