package knn

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/sieve"
)

// leaders holds the nearest rows that a stream has met for one query.
type leaders struct {
	waiting   []sifted   // Not yet measured.
	leastSums []int32    // The depth least so far, in order. Only a hopeful stream keeps them.
	measured  []neighbor // In order.
	// No row with a key above bound matters, nor any with a sum above sure.
	bound metric.Key
	sure  int32
	query int32
}

// A sifted row has its sum in the sieve above its number.
type sifted int64

func (s sifted) sum() int32 { return int32(s >> 32) }
func (s sifted) row() int32 { return int32(s) }

// A streamBlock is up to sieve.Lanes queries.
type streamBlock struct {
	cells  sieve.Block
	mutex  sync.Mutex
	limits sieve.Sums
	lanes  []leaders
}

func newStreamBlock(queries []int32, depth int) *streamBlock {
	b := &streamBlock{lanes: make([]leaders, len(queries))}
	for lane := range b.limits {
		b.limits[lane] = sieve.Closed
	}
	room := 2*depth + 10
	waiting, measured := make([]sifted, len(queries)*room), make([]neighbor, len(queries)*(depth+1))
	sums := slices.Repeat([]int32{math.MaxInt32}, len(queries)*depth)
	for lane, query := range queries {
		b.limits[lane] = math.MaxInt32
		b.lanes[lane] = leaders{waiting[lane*room:][:0:room], sums[lane*depth:][:depth], measured[lane*(depth+1):][: 0 : depth+1], noBound, math.MaxInt32, query}
	}
	return b
}

// limitsNow returns a copy. Limits only fall, so an old one costs nothing but time.
func (b *streamBlock) limitsNow() sieve.Sums {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.limits
}

// offer gives each query of a block the candidates that are still within its limit.
func (w *streamer) offer(b *streamBlock, candidates []sieve.Candidate) {
	if len(candidates) == 0 {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	// Rows that are sorted would each be nearer than the last, so many are taken in strides.
	stride, kept := 1+len(candidates)/64, 0
	for start := range stride {
		var changed uint32
		for i := start; i < len(candidates); i += stride {
			c := &candidates[i]
			changed |= c.Within
			for set := c.Within; set != 0; set &= set - 1 {
				lane := bits.TrailingZeros32(set) % sieve.Lanes
				if sum, row := c.Sums[lane], w.firstRow+c.Row; sum <= b.limits[lane] && w.mayServe(b.lanes[lane].query, row) {
					w.keep(b, lane, sifted(sum)<<32|sifted(row))
					kept++
				}
			}
		}
		for ; w.hopeful && changed != 0; changed &= changed - 1 {
			w.hope(b, bits.TrailingZeros32(changed))
		}
	}
	w.cycles += float64(kept) * keepCycles
}

// keep makes a row wait. It is the stream's busiest step, so it has no branch that is hard to predict.
func (w *streamer) keep(b *streamBlock, lane int, row sifted) {
	l := &b.lanes[lane]
	if w.hopeful {
		insertSum(l.leastSums, row.sum())
	}
	if l.waiting = append(l.waiting, row); len(l.waiting) == cap(l.waiting) {
		w.makeRoom(b, lane)
	}
}

// insertSum puts a sum among sorted ones, and drops the greatest.
//
//go:noinline
func insertSum(sorted []int32, sum int32) {
	for i, old := range sorted {
		sorted[i], sum = min(old, sum), max(old, sum)
	}
}

// hope lowers a query's limit to what its least sums suggest.
func (w *streamer) hope(b *streamBlock, lane int) {
	b.limits[lane] = min(b.limits[lane], w.sifter.LikelyLimit(b.lanes[lane].leastSums[w.depth-1], w.disorder))
}

// makeRoom frees half of the room for a query's waiting rows: it drops those beyond the
// limit, and then grows, or else measures them.
func (w *streamer) makeRoom(b *streamBlock, lane int) {
	l := &b.lanes[lane]
	if w.hopeful {
		w.hope(b, lane)
	}
	l.dropBeyond(b.limits[lane])
	switch count := len(l.waiting); {
	case 2*count <= cap(l.waiting):
	case w.hopeful && count <= 4*w.depth+256:
		l.waiting = slices.Grow(l.waiting, count)
	default:
		w.measureWaiting(b, lane)
	}
}

func (l *leaders) dropBeyond(limit int32) {
	kept := 0
	for _, row := range l.waiting {
		l.waiting[kept] = row
		kept += int(uint64(int64(row.sum())-int64(limit)-1) >> 63)
	}
	l.waiting = l.waiting[:kept]
}

// measureWaiting measures a query's waiting rows in order, until the rest cannot matter.
func (w *streamer) measureWaiting(b *streamBlock, lane int) {
	l := &b.lanes[lane]
	l.dropBeyond(b.limits[lane])
	slices.Sort(l.waiting)
	for rest := l.waiting; len(rest) > 0 && rest[0].sum() <= l.sure; rest = rest[len(w.batch):] {
		w.batch = w.batch[:0]
		for _, row := range rest[:min(len(rest), max(w.depth-len(l.measured), leastBatch))] {
			if row.sum() <= l.sure {
				w.batch = append(w.batch, row.row())
			}
		}
		w.admit(l, w.measureBatch(l.query))
	}
	l.waiting, b.limits[lane] = l.waiting[:0], min(b.limits[lane], l.sure)
}

// measureBatch returns the keys between a query and the rows of the batch.
func (w *streamer) measureBatch(query int32) []metric.Key {
	w.keys = slices.Grow(w.keys[:0], len(w.batch))[:len(w.batch)]
	w.measure.Keys(w.keys, w.problem.Queries.Row(int(query)), w.rows, w.batch)
	w.cycles += w.pair * float64(len(w.batch))
	return w.keys
}

// admit adds the rows of the batch to a query's measured ones, where they belong there.
func (w *streamer) admit(l *leaders, keys []metric.Key) {
	before := l.bound
	for i, key := range keys {
		if key > l.bound {
			continue
		}
		found := neighbor{key, w.batch[i]}
		list, place := append(l.measured, found), len(l.measured)
		for ; place > 0 && found.before(list[place-1]); place-- {
			list[place] = list[place-1]
		}
		list[place], list = found, list[:min(len(list), w.depth+spareTies+1)]
		if place < w.depth && len(list) >= w.depth {
			_, l.bound = w.measure.TieRange(list[w.depth-1].key)
			for list[len(list)-1].key > l.bound {
				list = list[:len(list)-1]
			}
		}
		l.measured = list
	}
	if bound := l.bound; w.sieved && bound < before {
		if w.distance.Family != metric.FamilyLp {
			bound = w.distance.MaxBaseKey(bound, w.problem.Queries.Row(int(l.query)))
		}
		l.sure = w.sifter.Limit(w.stretch * w.base.Distance(bound))
	}
}

// settle measures what still waits in a block, and records each query whose limit was never
// below what is now sure.
func (w *streamer) settle(b *streamBlock) {
	for lane := range b.lanes {
		w.measureWaiting(b, lane)
		if l := &b.lanes[lane]; b.limits[lane] == l.sure {
			w.record(l.query, l.measured, false)
		} else {
			w.unproven = append(w.unproven, l.query)
		}
	}
}
