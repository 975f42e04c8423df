package knn

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/sieve"
	"whichnorm/internal/sys/parallel"
)

// A stream takes panels of known rows past some queries, and measures the rows that a sieve
// lets through. A query's nearest rows so far set its limit in the sieve.
//
// Most rows that lead for a while are overtaken. So a hopeful stream draws its limits from
// the sieve's own sums, and measures only the rows that are left at the end. Where that
// shows that a limit was too low, as for a query far off the sieve's grid, the query goes
// to a second stream that is not hopeful.
type stream struct {
	*source
	streamCost
	gauge          sieve.Gauge
	problem        Problem
	lists          *Lists
	depth, threads int
	blocks         []*streamBlock
	spent          atomic.Int64 // Cycles on the rows that the sieve let through.
	gaveUp         atomic.Bool
}

// mostLeaders bounds the rows that a stream holds for all its queries, and so its memory.
const mostLeaders = 1 << 20

// stream fills the lists of a prepared problem that has wide Queries. It gives up where the
// sieve lets through so many rows that an index would be done sooner.
func (s *source) stream(ctx context.Context, p Problem, lists *Lists, c streamCost, progress func(float64)) (done bool) {
	var recorders []*recorder
	left, finished := indices.Below[int32](p.Count()), 0
	for ; len(left) > 0 && ctx.Err() == nil; c.hopeful, c.lattices = false, 0 {
		var unproven []int32
		for queries := range slices.Chunk(left, batchQueries(lists.Depth)) {
			st := s.newStream(ctx, p, queries, lists, c)
			st.otherwise *= max(float64(len(queries))/float64(p.Count()), 0.25)
			if !st.pass(ctx, func(share float64) {
				if progress != nil && finished < p.Count() {
					progress((float64(finished) + share*float64(len(queries))) / float64(p.Count()))
				}
			}) {
				return false
			}
			for _, w := range st.settleAll(ctx) {
				recorders, unproven = append(recorders, new(w.recorder)), append(unproven, w.unproven...)
			}
			finished += len(queries)
		}
		left = unproven
	}
	lists.gatherTies(recorders)
	return true
}

// batchQueries returns how many queries one stream takes.
func batchQueries(depth int) int { return sieve.Lanes * blocksFor(max(mostLeaders/(depth+5), 256)) }

// settleAll settles every block, and returns the streamers that did so.
func (st *stream) settleAll(ctx context.Context) (settlers []*streamer) {
	var mutex sync.Mutex
	parallel.Workers(ctx, len(st.blocks), func() func(int) {
		w := st.newStreamer()
		mutex.Lock()
		defer mutex.Unlock()
		settlers = append(settlers, w)
		return func(b int) {
			if ctx.Err() == nil {
				w.settle(st.blocks[b])
			}
		}
	})
	return settlers
}

func (s *source) newStream(ctx context.Context, p Problem, queries []int32, lists *Lists, c streamCost) *stream {
	st := &stream{source: s, streamCost: c, problem: p, lists: lists, depth: lists.Depth, threads: parallel.Threads(ctx), blocks: make([]*streamBlock, blocksFor(len(queries)))}
	if c.sieved {
		st.gauge = s.grid().Gauge(s.distance.Base().P, s.norm.P == 2 && (c.lattices == 0 || s.latticeNorm() == 2))
	}
	if len(queries) > sieve.Lanes { // In k-d order, the queries of a block want the same rows.
		scaling := newRescaling(ctx, p.Queries, queries)
		queries = kdOrder(ctx, p.Queries, queries, &scaling)
	}
	parallel.Workers(ctx, len(st.blocks), func() func(int) {
		var sifter *sieve.Sifter
		if st.sieved {
			sifter = s.grid().NewSifter(0)
		}
		return func(b int) {
			own := queries[b*sieve.Lanes : min(len(queries), (b+1)*sieve.Lanes)]
			if st.blocks[b] = newStreamBlock(own, st.depth); st.sieved {
				st.blocks[b].cells = sifter.NewBlock(p.Queries, own)
			}
		}
	})
	return st
}

// pass takes every panel past the blocks, unless it gives up.
func (st *stream) pass(ctx context.Context, progress func(float64)) (done bool) {
	jobs, steps := st.panels(), st.panels()
	// What may be spent at the start, and then over all steps, as shares of what an index takes.
	headStart, pace := 0.5, 1.0
	if st.lattices > 0 {
		jobs, steps, headStart, pace = st.lattices, st.lattices*len(st.blocks), 0.03, 1.5
	}
	var stepsDone atomic.Int64
	// stepDone reports whether to go on.
	stepDone := func() bool {
		share := float64(stepsDone.Add(1)) / float64(steps)
		if st.sieved && share < 0.5 && float64(st.spent.Load()) > st.otherwise*(headStart+pace*share) {
			st.gaveUp.Store(true)
		} else {
			progress(share)
		}
		return ctx.Err() == nil && !st.gaveUp.Load()
	}
	parallel.Workers(ctx, jobs, func() func(int) {
		w := st.newVisitor()
		return func(i int) {
			switch {
			case ctx.Err() != nil || st.gaveUp.Load():
			case st.lattices > 0:
				w.visitLattice(i, stepDone)
			default:
				w.visit(scattered(i, jobs))
				stepDone()
			}
		}
	})
	return !st.gaveUp.Load()
}

// scattered is a permutation of the numbers below n. Sorted panels would otherwise each be
// nearer than the last.
func scattered(i, n int) int {
	const prime = 2654435761 // Above any number of rows.
	return int(uint64(i) * prime % uint64(n))
}

// mayServe reports whether a row may be a neighbour of a query.
func (st *stream) mayServe(query, row int32) bool {
	p := &st.problem
	return p.Subset == nil || p.groupOf(row) != p.groupOf(p.Subset[query])
}

// A streamer is one thread of a stream.
type streamer struct {
	*stream
	recorder
	measure, base *metric.Measure
	sifter        *sieve.Sifter
	scratch       sieve.Panel
	lattice       *sieve.Lattice // Nil unless the stream has lattices.
	firstRow      int32          // Of the panel.
	seen          int            // How many rows this thread has sifted.
	cycles        float64
	batch         []int32
	keys          []metric.Key
	unproven      []int32
}

func (st *stream) newStreamer() *streamer {
	w := &streamer{stream: st, measure: metric.NewMeasure(st.distance, st.path)}
	if w.base, w.recorder = w.measure, newRecorder(st.lists, w.measure); st.distance.Family != metric.FamilyLp {
		w.base = metric.NewMeasure(st.distance.Base(), st.path)
	}
	return w
}

// newVisitor returns a streamer that can take panels, and not only settle.
func (st *stream) newVisitor() *streamer {
	w := st.newStreamer()
	if st.sieved {
		w.sifter = st.grid().NewSifter(st.panelRows())
	}
	if st.lattices > 0 {
		w.lattice = st.grid().NewLattice(st.rows.Rows/st.lattices+2*st.panelRows(), st.latticeNorm() == 2)
	}
	return w
}

func (s *source) rowsOf(panel int) Blocks { return Blocks{0, s.rows.Rows}.piece(panel, s.panelRows()) }

// round returns a panel's rounded rows, which last until the next call.
func (w *streamer) round(number int) *sieve.Panel {
	panel, rows := &w.scratch, w.rowsOf(number)
	round := func() { w.sifter.Round(panel, w.rows.Roughly(), rows.From, rows.To) }
	if w.rounded == nil {
		round()
	} else {
		panel = &w.rounded[number].Panel
		w.rounded[number].once.Do(round)
	}
	return panel
}

// visit offers the rows of a panel to all queries.
func (w *streamer) visit(number int) {
	rows := w.rowsOf(number)
	if !w.sieved {
		w.measureAll(rows)
		return
	}
	panel := w.round(number)
	w.firstRow, w.cycles = int32(rows.From), 0
	// At first the limits fall fast, so rows come a few at a time.
	for from := 0; from < rows.count(); {
		to := min(rows.count(), from+max(w.seen, 2*w.depth))
		for _, b := range w.blocks {
			limits := b.limitsNow()
			w.offer(b, w.sifter.Sift(panel, from, to, b.cells, &limits))
		}
		w.seen, from = w.seen+to-from, to
	}
	w.spent.Add(int64(w.cycles))
}

// measureAll is for a stream without a sieve.
func (w *streamer) measureAll(rows Blocks) {
	for _, b := range w.blocks {
		for lane := range b.lanes {
			w.batch = w.batch[:0]
			for row := int32(rows.From); int(row) < rows.To; row++ {
				if w.mayServe(b.lanes[lane].query, row) {
					w.batch = append(w.batch, row)
				}
			}
			keys := w.measureBatch(b.lanes[lane].query)
			b.mutex.Lock()
			w.admit(&b.lanes[lane], keys)
			b.mutex.Unlock()
		}
	}
}
