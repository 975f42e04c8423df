package knn

import (
	"math/bits"

	"whichnorm/internal/tile"
)

// A walker takes a block of queries through the k-d tree of the known rows,
// nearer branches first, and skips every box beyond all their limits.
type walker struct {
	*index
	values [1]tile.Values
	hits   tile.Hits
	bounds boxes
	wanted func() bool

	kernel *tile.Kernel
	lanes  []float32
	limits *tile.Limits
	home   int             // A block of known rows to start at, or -1.
	visit  func(block int) // Takes the values and hits of a tile; it may lower the limits.

	boxesTested, tilesSummed, columnsSummed int
}

func (x *index) newWalker(visit func(block int)) *walker {
	w := &walker{index: x, bounds: x.boxes(), visit: visit}
	w.wanted = func() bool { return tile.LaneHits(x.path, &w.values[0], w.limits, nil) }
	return w
}

// walk visits the tiles that have hits. slot is that of one of the queries.
func (w *walker) walk(kernel *tile.Kernel, lanes []float32, limits *tile.Limits, slot int) {
	w.kernel, w.lanes, w.limits, w.home = kernel, lanes, limits, -1
	if w.leavesOneOut() {
		w.home = slot / tile.Side
	}
	w.descend(0, w.known.blocks, true)
}

// descend visits the node of blocks [lo, hi). No box on the way to the first leaf is tested.
func (w *walker) descend(lo, hi int, first bool) {
	if !first {
		w.boxesTested++
		if !w.kernel.Touches(w.lanes, w.bounds.of(lo, hi), w.limits) {
			return
		}
	}
	if hi-lo == 1 {
		summed := w.kernel.Sum(w.values[:], w.lanes, w.known.block(lo), w.wanted)
		w.tilesSummed++
		w.columnsSummed += summed
		if summed == w.columns() && tile.LaneHits(w.path, &w.values[0], w.limits, &w.hits) {
			w.visit(lo)
		}
		return
	}
	mid := (lo + hi) / 2
	leftFirst := w.home < mid
	if !first || w.home < 0 {
		s := w.known.splits[mid]
		column := w.lanes[int(s.column)*tile.Side:]
		leftFirst = column[0]+column[tile.Side-1] < 2*s.cell
	}
	if leftFirst {
		w.descend(lo, mid, first)
		w.descend(mid, hi, false)
	} else {
		w.descend(mid, hi, first)
		w.descend(lo, mid, false)
	}
}

// blockOf returns the numbers that a layout keeps for the slots of a block.
func blockOf[T int32 | tile.Value](perSlot []T, block int) *[tile.Side]T {
	return (*[tile.Side]T)(perSlot[block*tile.Side:])
}

// offers is room for all hits of a tile.
type offers [tile.Side * tile.Side]tile.Offer

// A tile's value i belongs to lane i>>byLane and row i>>byRow, modulo tile.Side.
const (
	byLane = 0
	byRow  = 4
)

// collect turns hits into offers to one side of a tile: the lists from firstList
// on, whose rows have the given groups. The candidates are a block of from.
func (o *offers) collect(values *tile.Values, hits *tile.Hits, side uint, firstList int, groups *[tile.Side]int32, from *layout, block int) []tile.Offer {
	rows, rowGroups := blockOf(from.rows, block), blockOf(from.groups, block)
	count, otherSide := 0, (byRow-side)&7
	for word, set := range hits {
		for ; set != 0; set &= set - 1 {
			i := uint8(word*64 + bits.TrailingZeros64(set))
			own, other := i>>(side&7)%tile.Side, i>>otherSide%tile.Side
			if rows[other] >= 0 && rowGroups[other] != groups[own] {
				o[uint8(count)] = tile.Offer{Entry: tile.NewEntry(values[i], rows[other]), List: firstList + int(own)}
				count++
			}
		}
	}
	return o[:count]
}

// A treeScanner fills the shortlists of one block of queries at a time.
type treeScanner struct {
	*walker
	offers offers
	lists  *tile.Shortlists
	list   int // The first of the block's lists.
	block  int
}

func (x *index) newTreeScanner() *treeScanner {
	t := new(treeScanner)
	t.walker = x.newWalker(func(block int) {
		t.lists.Insert(x.path, t.offers.collect(&t.values[0], &t.hits, byLane, t.list, blockOf(x.queries.groups, t.block), x.known, block))
	})
	return t
}

func (t *treeScanner) scan(s *sieve, block int, b band) {
	t.lists, t.list, t.block = &b.lists[0], (block-b.From)*tile.Side, block
	t.walk(s.kernel(), t.queries.block(block), blockOf(t.lists.Limits, block-b.From), block*tile.Side)
}
