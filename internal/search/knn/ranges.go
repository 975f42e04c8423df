package knn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/parallel"
)

// A rangeQuery asks for all known rows whose key from the query in a slot is at most bound.
type rangeQuery struct {
	slot  int
	bound metric.Key
}

// A rangeVisitor takes the rows found for up to tile.Side queries at a time.
type rangeVisitor interface {
	begin(queries []rangeQuery)
	// take receives some of the rows of query i, and returns its bound from now on.
	take(i int, found []neighbor) metric.Key
	end()
}

// scanRanges answers range queries on all cores, each with a visitor of its own.
// A row stands for its copies, and the query's own group is left out.
func (s *estimator) scanRanges(ctx context.Context, queries []rangeQuery, newVisitor func() rangeVisitor) error {
	if len(queries) == 0 {
		return ctx.Err()
	}
	s = cmp.Or(s.finer, s).liftFaintColumns(ctx)
	slices.SortFunc(queries, func(a, b rangeQuery) int { return a.slot - b.slot })
	scan := func(queries []rangeQuery, newScanner func() func([]rangeQuery)) {
		parallel.Workers(ctx, blocksFor(len(queries)), func() func(int) {
			scanBatch := newScanner()
			return func(i int) {
				if ctx.Err() == nil {
					scanBatch(queries[i*tile.Side : min(len(queries), (i+1)*tile.Side)])
				}
			}
		})
	}
	if s.byLargestGap() {
		r := s.newReranker()
		suited := slices.DeleteFunc(slices.Clone(queries), func(q rangeQuery) bool { return !r.suitsBins(q) })
		if r.binsPay(suited) {
			bins := newBinIndex(ctx, s.known)
			scan(suited, func() func([]rangeQuery) { return s.newBinScanner(bins, newVisitor().(boxVisitor)).scan })
			queries = slices.DeleteFunc(queries, r.suitsBins)
		}
	}
	// A power that leaves float32's range tells nothing, but the largest gap still does.
	var usual, extreme []rangeQuery
	for _, q := range queries {
		if sum := s.sum(q.bound, q.slot); sum > 0x1p-100 && sum < 0x1p120 {
			usual = append(usual, q)
		} else {
			extreme = append(extreme, q)
		}
	}
	scan(usual, func() func([]rangeQuery) { return s.newRangeScanner(newVisitor()).scan })
	largestGap := cmp.Or(s.unlifted, s.index).estimatorWith(s.distance, math.Inf(1))
	scan(extreme, func() func([]rangeQuery) { return largestGap.newRangeScanner(newVisitor()).scan })
	return ctx.Err()
}

type rangeScanner struct {
	reranker
	walker   *walker
	visitor  rangeVisitor
	queries  []rangeQuery
	lanes    []float32
	limits   tile.Limits
	groups   [tile.Side]int32
	laneSums [tile.Side]float32
	pending  [tile.Side][]tile.Entry
	found    []neighbor
}

func (s *estimator) newRangeScanner(visitor rangeVisitor) *rangeScanner {
	r := &rangeScanner{reranker: s.newReranker(), visitor: visitor, lanes: make([]float32, tile.Side*s.columns())}
	r.walker = s.newWalker(func(offers []tile.Offer) {
		for _, offer := range offers {
			if r.pending[offer.List] = append(r.pending[offer.List], offer.Entry); len(r.pending[offer.List]) == 32 {
				r.flush(offer.List)
			}
		}
	})
	return r
}

func (r *rangeScanner) scan(queries []rangeQuery) {
	r.queries = queries
	from := r.estimator.queries
	for lane := range tile.Side {
		q := queries[min(lane, len(queries)-1)]
		cells := from.block(q.slot / tile.Side)[q.slot%tile.Side:]
		for j := 0; j < len(r.lanes); j += tile.Side {
			r.lanes[j+lane] = cells[j]
		}
		r.groups[lane], r.limits[lane] = from.groups[q.slot], tile.Closed
		if r.sums != nil {
			r.laneSums[lane] = r.sums.queries[q.slot]
		}
		if lane < len(queries) {
			r.limits[lane] = r.maxEstimate(q.bound, q.slot)
		}
	}
	r.visitor.begin(queries)
	r.walker.walk(r.estimator, queryBlock{r.lanes, &r.limits, &r.groups, &r.laneSums, 0}, queries[0].slot)
	for lane := range queries {
		r.flush(lane)
	}
	r.visitor.end()
}

// flush measures a lane's pending rows and hands on those within its bound.
func (r *rangeScanner) flush(lane int) {
	q := &r.queries[lane]
	r.found = slices.DeleteFunc(r.appendMeasured(r.found[:0], q.slot, r.pending[lane]), func(n neighbor) bool { return n.key > q.bound })
	r.pending[lane] = r.pending[lane][:0]
	if bound := r.visitor.take(lane, r.found); bound < q.bound {
		q.bound, r.limits[lane] = bound, r.maxEstimate(bound, q.slot)
	}
}

// A rescanner answers the queries whose shortlists proved nothing, from all rows in range.
type rescanner struct {
	*selector
	batch []rangeQuery
	best  [tile.Side][]neighbor
	// worst is the last row that each query still keeps.
	worst [tile.Side]neighbor
}

func (r *rescanner) begin(queries []rangeQuery) {
	r.batch = queries
	for i, q := range queries {
		r.best[i], r.worst[i] = r.best[i][:0], neighbor{q.bound, math.MaxInt32}
	}
}

func (r *rescanner) take(i int, found []neighbor) metric.Key {
	for _, n := range found {
		if n.before(r.worst[i]) {
			r.best[i] = append(r.best[i], n)
		}
	}
	keep := r.lists.Depth + spareTies + 1
	if len(r.best[i]) < 2*keep {
		return r.batch[i].bound
	}
	sortNeighbors(r.best[i])
	r.best[i], r.worst[i] = r.best[i][:keep], r.best[i][keep-1]
	_, bound := r.measure.TieRange(r.best[i][r.lists.Depth-1].key)
	return bound
}

// takeBoxes goes through the rows in their order. Once enough are kept, a later row
// counts only if it is nearer than the last of them, so the rest of a tie is never measured.
func (r *rescanner) takeBoxes(i int, s *binScanner) {
	bound := r.batch[i].bound
	box := s.box(float64(bound))
	for word := 0; word < len(box); {
		var found []neighbor
		found, word = s.measureFrom(box, word, bound)
		if r.take(i, found); r.worst[i].key <= bound && r.worst[i].row != math.MaxInt32 {
			bound = metric.Key(math.Nextafter(float64(r.worst[i].key), -1))
			box = s.box(max(float64(bound), leastRadius))
		}
	}
}

func (r *rescanner) end() {
	for i, q := range r.batch {
		sortNeighbors(r.best[i])
		ranked, _ := r.expand(q.slot, r.best[i])
		r.answer(q.slot, ranked)
	}
}
