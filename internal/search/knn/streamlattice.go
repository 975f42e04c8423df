package knn

import (
	"math"

	"whichnorm/internal/search/sieve"
)

// In few columns, many queries would each want very few of a panel's rows. So the panels are
// dealt among a few lattices, in which each query looks at the rows around it.

// Rough costs in cycles: to sort a row, for a query to look in one lattice, and for each row that it sees.
const sortCycles, lookCycles, scanCycles = 60, 2500, 12

func (s *source) takesLattice(p Problem) bool {
	return s.rows.Cols <= sieve.FewColumns && p.Groups == nil
}

// latticeNorm returns the exponent of a lattice's sums: the nearer to the distance's own.
func (s *source) latticeNorm() float64 {
	if s.distance.Base().P < 4.0/3 {
		return 1
	}
	return 2
}

// latticeCount returns among how many lattices the panels are dealt for so many queries.
func (s *source) latticeCount(queries, threads int) int {
	return min(max(1+s.rows.Rows/min(max(32*queries, 1<<15), 1<<19), threads), s.panels())
}

// visitLattice is visit for the panels of one lattice. The stream is hopeful.
func (w *streamer) visitLattice(first int, stepDone func() (goOn bool)) {
	for number := first; number < w.panels(); number += w.lattices {
		w.lattice.Add(w.round(number), number*w.panelRows())
	}
	w.lattice.Sort()
	// Threads start apart, so that only one meets a query's limit still open. The first blocks
	// are from all over, since they show whether to give up.
	for i := range w.blocks {
		w.cycles, w.lattice.Scanned = 0, 0
		w.lookInLattice(w.blocks[scattered(i+first%w.threads*len(w.blocks)/w.threads, len(w.blocks))])
		if w.spent.Add(int64(w.cycles) + scanCycles*int64(w.lattice.Scanned)); !stepDone() {
			return
		}
	}
}

func (w *streamer) lookInLattice(b *streamBlock) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for lane := range b.lanes {
		if b.limits[lane] == math.MaxInt32 {
			// One more than the depth, since the query may be among them.
			if near := w.lattice.Around(b.cells, lane, w.depth+1); len(near) > w.depth {
				selectNth(near, w.depth)
				b.limits[lane] = w.gauge.LikelyLimit(near[w.depth].Sum())
			}
		}
		within := w.lattice.Within(b.cells, lane, b.limits[lane])
		if float64(len(within))*w.pair > w.otherwise/256 && len(within) > 64*w.depth { // The grid is too coarse here.
			w.gaveUp.Store(true)
			return
		}
		for _, row := range within {
			w.keep(b, lane, row)
		}
	}
}
