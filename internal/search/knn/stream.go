package knn

import (
	"context"
	"math"
	"math/bits"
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
	measured atomic.Int64
}

// leaders holds a query's nearest rows so far, in order.
type leaders struct {
	mutex sync.Mutex
	rows  []neighbor
	// No row with a greater key than bound matters. Under the distance's Base, none beyond radius does.
	bound, radius sharedFloat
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

// stream fills the lists of a prepared problem that has Queries. It gives up where the sieve lets
// through far more rows than the cost allows for, as among many ties or in columns of very
// different scales.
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
		r.record(query, st.leaders[slot].rows, false)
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
	st := &stream{source: s, problem: p, depth: depth, sieved: sieved, queries: p.Queries.Wide(ctx), order: indices.Below[int32](p.Count())}
	if len(st.order) > sieve.Lanes {
		scaling := newRescaling(ctx, st.queries, st.order)
		st.order = kdOrder(ctx, st.queries, st.order, &scaling)
		st.queries = matrix.SelectRows(st.queries, st.order)
	}
	st.leaders = make([]leaders, len(st.order))
	room := make([]neighbor, len(st.order)*(depth+1))
	for i := range st.leaders {
		st.leaders[i].rows, room = room[:0:depth+1], room[depth+1:]
		st.leaders[i].bound.store(math.Inf(1))
		st.leaders[i].radius.store(math.Inf(1))
	}
	if sieved {
		st.blocks = s.newBlocks(ctx, st.queries)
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

// A streamer is one thread of a stream.
type streamer struct {
	*stream
	measure, base *metric.Measure
	sifter        *sieve.Sifter
	scratch       sieve.Panel
	boxes         *queryBoxes // Nil where they do not pay.
	visits        uint
	row           [1]int32
	key           [1]metric.Key
	firstRow      int32
	pairs         int64
}

func (st *stream) newStreamer() *streamer {
	w := &streamer{stream: st, measure: metric.NewMeasure(st.distance, st.path), base: metric.NewMeasure(st.distance.Base(), st.path)}
	if st.sieved {
		w.sifter = st.grid().NewSifter(st.panelRows())
		if _, boxed := st.blocksPerRow(len(st.order)); boxed {
			w.boxes = st.newBoxes()
		}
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
	var inBox [][]int32
	if w.boxes != nil {
		// The radii fall ever more slowly.
		if w.visits++; bits.Len(w.visits)-bits.TrailingZeros(w.visits) <= 2 {
			w.boxes.shrink()
		}
		inBox = w.boxes.sort(rows)
	}
	for b, block := range w.blocks {
		if inBox != nil && len(inBox[b]) == 0 {
			continue
		}
		if limits := block.loadLimits(); inBox == nil || 2*len(inBox[b]) > rows.count() {
			w.offerAll(b, w.sifter.Sift(panel, block.cells, &limits))
		} else {
			w.offerAll(b, w.sifter.SiftRows(inBox[b], panel, block.cells, &limits))
		}
	}
	w.measured.Add(w.pairs)
}

// offerAll measures a block's candidates that are still within the limits.
func (w *streamer) offerAll(block int, candidates []sieve.Candidate) {
	limits := &w.blocks[block].limits
	for i := range candidates {
		c := &candidates[scattered(i, len(candidates))]
		for set := c.Within; set != 0; set &= set - 1 {
			lane := bits.TrailingZeros32(set) % sieve.Lanes
			if c.Sums[lane] <= limits[lane].Load() {
				w.offer(block*sieve.Lanes+lane, w.firstRow+c.Row)
			}
		}
	}
}

// offer measures a pair, and puts the row in the query's list if it belongs there.
func (w *streamer) offer(slot int, row int32) {
	if p := &w.problem; p.Subset != nil && p.groupOf(row) == p.groupOf(p.Subset[w.order[slot]]) {
		return
	}
	w.row[0] = row
	w.measure.Keys(w.key[:], w.queries.Row(slot), w.rows, w.row[:])
	w.pairs++
	l, found := &w.leaders[slot], neighbor{w.key[0], row}
	if float64(found.key) > l.bound.load() {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	rows, place := append(l.rows, found), len(l.rows)
	for ; place > 0 && found.before(rows[place-1]); place-- {
		rows[place] = rows[place-1]
	}
	rows[place], l.rows = found, rows[:min(len(rows), w.depth+spareTies+1)]
	if len(l.rows) < w.depth || place >= w.depth {
		return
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
		radius := w.base.Distance(bound)
		l.radius.store(radius)
		w.blocks[slot/sieve.Lanes].limits[slot%sieve.Lanes].Store(w.grid().Limit(w.stretch * radius))
	}
}
