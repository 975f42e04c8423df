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
	waiting  []sieve.Sifted // Not yet measured.
	measured []neighbor     // In order.
	// No row with a key above bound matters, nor any with a sum above sure.
	bound metric.Key
	sure  int32
	query int32
}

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
	waiting, measured := make([]sieve.Sifted, len(queries)*room), make([]neighbor, len(queries)*(depth+1))
	for lane, query := range queries {
		b.limits[lane] = math.MaxInt32
		b.lanes[lane] = leaders{waiting[lane*room:][:0:room], measured[lane*(depth+1):][: 0 : depth+1], noBound, math.MaxInt32, query}
	}
	return b
}

// limitsNow returns a copy. Limits only fall, so an old one costs nothing but time.
func (b *streamBlock) limitsNow() sieve.Sums {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.limits
}

// offer gives each query of a block the candidates that it may want.
func (w *streamer) offer(b *streamBlock, candidates []sieve.Candidate) {
	if len(candidates) == 0 {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	// Rows that are sorted would each be nearer than the last, so many are taken in strides.
	stride := 1 + len(candidates)/64
	for start := range stride {
		for i := start; i < len(candidates); i += stride {
			c := &candidates[i]
			for set := c.Within; set != 0; set &= set - 1 {
				lane := bits.TrailingZeros32(set) % sieve.Lanes
				w.keep(b, lane, sieve.NewSifted(c.Sums[lane], w.firstRow+c.Row))
			}
		}
	}
}

// keep makes a row wait for a query, if it is still within the limit. The block is locked.
func (w *streamer) keep(b *streamBlock, lane int, row sieve.Sifted) {
	if l := &b.lanes[lane]; row.Sum() <= b.limits[lane] && w.mayServe(l.query, row.Row()) {
		w.cycles += keepCycles
		if l.waiting = append(l.waiting, row); len(l.waiting) == cap(l.waiting) {
			w.makeRoom(b, lane)
		}
	}
}

// makeRoom frees a good part of the room for a query's waiting rows. It drops those beyond
// the limit, and if that is not enough it grows the room, or else measures them.
func (w *streamer) makeRoom(b *streamBlock, lane int) {
	l := &b.lanes[lane]
	w.narrow(b, lane)
	switch count := len(l.waiting); {
	case 3*count <= 2*cap(l.waiting):
	case w.hopeful && count <= 4*w.depth+256:
		l.waiting = slices.Grow(l.waiting, count)
		w.cycles += w.pair * float64(count) / 2 // Most of them will have to be measured.
	default:
		w.measureWaiting(b, lane)
	}
}

// narrow drops a query's waiting rows that are beyond its limit, which a hopeful stream
// first lowers to what the least sums suggest.
func (w *streamer) narrow(b *streamBlock, lane int) {
	l := &b.lanes[lane]
	if w.hopeful && len(l.waiting) >= w.depth {
		selectNth(l.waiting, w.depth-1)
		b.limits[lane] = min(b.limits[lane], w.gauge.LikelyLimit(l.waiting[w.depth-1].Sum()))
	}
	l.waiting = sieve.KeepWithin(l.waiting, b.limits[lane])
}

// measureWaiting measures those of a query's waiting rows that could matter, the likeliest first.
func (w *streamer) measureWaiting(b *streamBlock, lane int) {
	l := &b.lanes[lane]
	size := min(len(l.waiting), w.depth)
	if size < len(l.waiting) {
		selectNth(l.waiting, size)
	}
	slices.Sort(l.waiting[:size])
	for rest := l.waiting; len(rest) > 0; rest, size = rest[size:], min(len(rest)-size, leastBatch) {
		w.batch = w.batch[:0]
		for _, row := range rest[:size] {
			if row.Sum() <= l.sure {
				w.batch = append(w.batch, row.Row())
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
		l.sure = w.gauge.Limit(w.base.Distance(bound))
	}
}

// settle measures what still waits in a block, and records each query whose limit was never
// below what is now sure.
func (w *streamer) settle(b *streamBlock) {
	for lane := range b.lanes {
		w.narrow(b, lane)
		w.measureWaiting(b, lane)
		if l := &b.lanes[lane]; b.limits[lane] == l.sure {
			w.record(l.query, l.measured, false)
		} else {
			w.unproven = append(w.unproven, l.query)
		}
	}
}
