package knn

import (
	"context"

	"whichnorm/internal/search/sieve"
)

// trySieve corrects a cost by what one block of queries spends on some of the rows. A
// sieve is coarse among many ties and where columns differ much in scale, and among
// clusters a tree does well in any number of columns.
func (s *source) trySieve(ctx context.Context, p Problem, depth int, c streamCost) streamCost {
	const leastBlocks = 16 // With fewer, a trial would take too much of the time that it could save.
	blocks := blocksFor(p.Count())
	if !c.sieved || c.lattices > 0 || blocks < leastBlocks {
		return c
	}
	queries := make([]int32, sieve.Lanes)
	for i := range queries {
		queries[i] = int32((2*i + 1) * p.Count() / (2 * len(queries)))
	}
	st := s.newStream(ctx, p, queries, newLists(s.distance, depth, 0), c)
	w := st.newVisitor()
	for i := 0; i < s.panels() && w.seen < max(2048, s.rows.Rows*min(blocks, 256)/1024); i++ {
		w.visit(scattered(i, s.panels()))
	}
	w.cycles = float64(st.spent.Load())
	clustered, b := 0, st.blocks[0]
	for lane := range queries {
		w.narrow(b, lane)
		w.measureWaiting(b, lane)
		w.batch = append(w.batch[:0], int32(scattered(lane, s.rows.Rows)))
		if 3*w.measure.Distance(b.lanes[lane].bound) < w.measure.Distance(w.measureBatch(b.lanes[lane].query)[0]) {
			clustered++
		}
	}
	if 4*clustered >= 3*len(queries) { // Neighbours are far nearer than other rows.
		c.otherwise = min(c.otherwise, 1.25*c.byTree)
	}
	expected, _ := keptCycles(w.seen, depth, c.pair)
	kept, _ := keptCycles(s.rows.Rows, depth, c.pair)
	c.total += max(0, float64(p.Count())*kept*w.cycles/sieve.Lanes/expected-c.kept)
	return c
}
