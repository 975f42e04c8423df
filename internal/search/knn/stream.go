package knn

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/sieve"
	"whichnorm/internal/sys/parallel"
)

// A stream takes panels of known rows past all queries. A query keeps the nearest rows so
// far by their exact keys, and the last of them sets its limit in the sieve. So no row that
// could join is ever dropped, and nothing is left to prove.
type stream struct {
	*source
	problem Problem
	depth   int
	sieved  bool
	// The queries are in k-d order, so that those of a block want the same rows.
	queries  *matrix.Dense
	order    []int32
	leaders  []leaders
	blocks   []*sieveBlock
	balls    []*sieveBlock // Lane i of ball b covers block sieve.Lanes*b + i. It may be empty.
	measured atomic.Int64
}

// leaders holds a query's nearest rows so far, in order.
type leaders struct {
	mutex sync.Mutex
	rows  []neighbor
	// No row with a greater key than bound matters. Under the sieve's norm, none beyond radius does.
	bound, radius sharedFloat
	fromCentre    float64 // The query's distance from the centre of its block's ball.
}

type sharedFloat struct{ bits atomic.Uint64 }

func (f *sharedFloat) load() float64   { return math.Float64frombits(f.bits.Load()) }
func (f *sharedFloat) store(v float64) { f.bits.Store(math.Float64bits(v)) }

// A sieveBlock's limits only fall, so a thread that reads an old one loses nothing but time.
type sieveBlock struct {
	cells  sieve.Block
	limits [sieve.Lanes]atomic.Int32
}

func (b *sieveBlock) loadLimits() (limits sieve.Sums) {
	for lane := range limits {
		limits[lane] = b.limits[lane].Load()
	}
	return limits
}

// stream fills the lists of a prepared problem. It gives up where the sieve lets through far
// more rows than the cost allows for, as among many ties or columns of very different scales.
func (s *source) stream(ctx context.Context, p Problem, lists *Lists, c streamCost, progress func(float64)) (done bool) {
	st := s.newStream(ctx, p, lists.Depth, c.sieved)
	panels := s.panels()
	var visited atomic.Int64
	var gaveUp atomic.Bool
	parallel.Workers(ctx, panels, func() func(int) {
		w := st.newStreamer()
		return func(i int) {
			if ctx.Err() != nil || gaveUp.Load() {
				return
			}
			w.visit(scattered(i, panels))
			share := float64(visited.Add(1)) / float64(panels)
			if c.sieved && share < 0.5 && float64(st.measured.Load())*c.pair > 6*c.needed+(s.indexCycles()+2*c.total)*(share+0.05) {
				gaveUp.Store(true)
			} else if progress != nil {
				progress(share)
			}
		}
	})
	if gaveUp.Load() {
		return false
	}
	r := newRecorder(lists, metric.NewMeasure(s.distance, s.path))
	for slot, query := range st.order {
		r.record(query, st.leaders[slot].rows, p.Queries == nil && p.Groups == nil)
	}
	lists.gatherTies([]*recorder{&r})
	return true
}

// scattered is a permutation of the numbers below n. Sorted rows would otherwise each be
// nearer than the last, and all be measured.
func scattered(i, n int) int {
	const prime = 2654435761 // Above any number of rows.
	return int(uint64(i) * prime % uint64(n))
}

func (s *source) newStream(ctx context.Context, p Problem, depth int, sieved bool) *stream {
	st := &stream{source: s, problem: p, depth: depth, sieved: sieved, queries: p.queries().Wide(ctx), order: indices.Below[int32](p.Count())}
	if len(st.order) > sieve.Lanes {
		scaling := newRescaling(ctx, st.queries, st.order)
		st.order = kdOrder(ctx, st.queries, st.order, &scaling)
		st.queries = matrix.SelectRows(st.queries, st.order)
	}
	st.leaders = make([]leaders, len(st.order))
	for i := range st.leaders {
		st.leaders[i].bound.store(math.Inf(1))
		st.leaders[i].radius.store(math.Inf(1))
	}
	if sieved {
		st.blocks = st.newBlocks(ctx, st.queries)
		if s.usesBalls(len(st.order)) {
			st.balls = st.newBlocks(ctx, st.centres())
		}
	}
	return st
}

func (s *source) newBlocks(ctx context.Context, rows *matrix.Dense) []*sieveBlock {
	blocks := make([]*sieveBlock, blocksFor(rows.Rows))
	parallel.Workers(ctx, len(blocks), func() func(int) {
		sifter := s.grid().NewSifter(0)
		return func(b int) {
			own := Blocks{0, rows.Rows}.piece(b, sieve.Lanes)
			blocks[b] = &sieveBlock{cells: sifter.NewBlock(rows, own.From, own.To)}
			for lane := range sieve.Lanes {
				if blocks[b].limits[lane].Store(sieve.Closed); lane < own.count() {
					blocks[b].limits[lane].Store(math.MaxInt32)
				}
			}
		}
	})
	return blocks
}

// slotsOf returns the places of a block's queries.
func (st *stream) slotsOf(block int) Blocks {
	return Blocks{0, len(st.order)}.piece(block, sieve.Lanes)
}

// centres returns the mean of each block of queries, and notes how far each query is from it.
func (st *stream) centres() *matrix.Dense {
	centres, norm := matrix.New(len(st.blocks), st.queries.Cols), metric.NewMeasure(st.norm, st.path)
	for b := range st.blocks {
		slots, centre := st.slotsOf(b), centres.Row(b)
		for slot := slots.From; slot < slots.To; slot++ {
			for j, v := range st.queries.Row(slot) {
				centre[j] = min(max(centre[j]+v/float64(slots.count()), -math.MaxFloat64), math.MaxFloat64)
			}
		}
		for slot := slots.From; slot < slots.To; slot++ {
			var key [1]metric.Key
			norm.Keys(key[:], centre, st.queries, []int32{int32(slot)})
			st.leaders[slot].fromCentre = norm.Distance(key[0])
		}
	}
	return centres
}

// A streamer is one thread of a stream.
type streamer struct {
	*stream
	measure, base *metric.Measure
	sifter        *sieve.Sifter
	scratch       sieve.Panel
	inBall        [sieve.Lanes][]int32
	firstRow      int32
	pairs         int64
}

func (st *stream) newStreamer() *streamer {
	w := &streamer{stream: st, measure: metric.NewMeasure(st.distance, st.path), base: metric.NewMeasure(st.distance.Base(), st.path)}
	if st.sieved {
		w.sifter = st.grid().NewSifter(st.panelRows())
	}
	return w
}

// visit offers the rows of a panel to all queries.
func (w *streamer) visit(number int) {
	rows := Blocks{0, w.rows.Rows}.piece(number, w.panelRows())
	if !w.sieved {
		for row := rows.From; row < rows.To; row++ {
			for slot := range w.leaders {
				w.offer(slot, int32(row))
			}
		}
		return
	}
	panel := &w.scratch
	round := func() { w.sifter.Round(panel, w.rows, rows.From, rows.To) }
	if w.rounded == nil {
		round()
	} else {
		panel = &w.rounded[number].Panel
		w.rounded[number].once.Do(round)
	}
	w.firstRow, w.pairs = int32(rows.From), 0
	if w.balls == nil {
		for b, block := range w.blocks {
			limits := block.loadLimits()
			w.offerAll(b, w.sifter.Sift(panel, block.cells, &limits))
		}
	}
	for b := range w.balls {
		w.visitBalls(b, panel)
	}
	w.measured.Add(w.pairs)
}

// visitBalls sifts a panel for sixteen blocks, each with only the rows within its ball.
func (w *streamer) visitBalls(number int, panel *sieve.Panel) {
	balls := w.balls[number]
	limits := balls.loadLimits()
	candidates := w.sifter.Sift(panel, balls.cells, &limits)
	for i := range candidates {
		for set := candidates[i].Within; set != 0; set &= set - 1 {
			rows := &w.inBall[bits.TrailingZeros32(set)%sieve.Lanes]
			*rows = append(*rows, candidates[i].Row)
		}
	}
	for lane, rows := range w.inBall {
		if len(rows) == 0 {
			continue
		}
		b := number*sieve.Lanes + lane
		limits, w.inBall[lane] = w.blocks[b].loadLimits(), rows[:0]
		if w.offerAll(b, w.sifter.SiftRows(rows, panel, w.blocks[b].cells, &limits)) {
			reach, slots := 0.0, w.slotsOf(b)
			for slot := slots.From; slot < slots.To; slot++ {
				reach = max(reach, w.leaders[slot].fromCentre+w.leaders[slot].radius.load())
			}
			balls.limits[lane].Store(w.grid().Limit(reach))
		}
	}
}

// offerAll measures a block's candidates, and reports whether that lowered a limit.
func (w *streamer) offerAll(block int, candidates []sieve.Candidate) (lowered bool) {
	limits := &w.blocks[block].limits
	for i := range candidates {
		c := &candidates[scattered(i, len(candidates))]
		for set := c.Within; set != 0; set &= set - 1 {
			lane := bits.TrailingZeros32(set) % sieve.Lanes
			if c.Sums[lane] <= limits[lane].Load() && w.offer(block*sieve.Lanes+lane, w.firstRow+c.Row) {
				lowered = true
			}
		}
	}
	return lowered
}

// offer measures a pair, and reports whether that lowered the query's limit.
func (w *streamer) offer(slot int, row int32) bool {
	if p := &w.problem; (p.Queries == nil || p.Subset != nil) && p.groupOf(row) == p.groupOf(int32(p.RowOf(int(w.order[slot])))) {
		return false
	}
	var key [1]metric.Key
	w.measure.Keys(key[:], w.queries.Row(slot), w.rows, []int32{row})
	w.pairs++
	l, found := &w.leaders[slot], neighbor{key[0], row}
	if float64(found.key) > l.bound.load() {
		return false
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	place := sort.Search(len(l.rows), func(i int) bool { return found.before(l.rows[i]) })
	l.rows = slices.Insert(l.rows, place, found)
	l.rows = l.rows[:min(len(l.rows), w.depth+spareTies+1)]
	if len(l.rows) < w.depth || place >= w.depth {
		return false
	}
	_, bound := w.measure.TieRange(l.rows[w.depth-1].key)
	for l.rows[len(l.rows)-1].key > bound {
		l.rows = l.rows[:len(l.rows)-1]
	}
	l.bound.store(float64(bound))
	if w.sieved {
		if w.distance.Family != metric.FamilyLp {
			bound = w.distance.MaxBaseKey(bound, w.queries.Row(slot))
		}
		radius := w.stretch * w.base.Distance(bound)
		l.radius.store(radius)
		w.blocks[slot/sieve.Lanes].limits[slot%sieve.Lanes].Store(w.grid().Limit(radius))
	}
	return true
}
