package knn

import (
	"math/bits"
	"slices"

	"whichnorm/internal/search/tile"
)

// A queryBlock is up to tile.Side queries that walk the tree together.
type queryBlock struct {
	lanes     []float32
	limits    *tile.Limits
	groups    *[tile.Side]int32
	sums      *[tile.Side]float32 // Read only where values are shares.
	firstList int                 // The number of the first lane's list in offers.
}

// A walker takes a block of queries through the tree of the known rows, nearer
// branches first, and skips each box for the queries that it is too far from.
type walker struct {
	*index
	queryBlock
	values [1]tile.Values
	strips [tile.Side * tile.Side]tile.Strip
	hits   tile.Hits
	offers []tile.Offer
	levels []*level

	take      func([]tile.Offer) // It may lower the limits.
	takes     int
	summing   *tile.Values
	wanted    func() bool
	kernel    *tile.Kernel
	knownSums []float32 // Nil unless values are shares.
	shares    tile.Values
	block     int // The one being summed, or -1 for boxes.
	home      int // A block of known rows to start at, or -1.

	// Estimated cycles for a column of a tile and for a whole strip, and the most
	// lanes for which strips beat a tile.
	columnCycles, stripCycles float64
	fewLanes                  int

	cycles                     float64
	tilesSummed, columnsSummed int
}

// level holds the values of the node being visited at one depth, and which are in range.
type level struct {
	values [1]tile.Values
	near   tile.Hits
}

func (x *index) newWalker(take func([]tile.Offer)) *walker {
	w := &walker{index: x, take: take}
	w.wanted = func() bool { return tile.LaneHits(x.path, w.soFar(), w.limits, nil) }
	return w
}

// soFar returns the values of the columns that have been summed.
func (w *walker) soFar() *tile.Values {
	switch {
	case w.knownSums == nil:
		return w.summing
	case w.block < 0:
		boxShares(&w.shares, w.summing, w.sums)
	default:
		tile.Shares(w.path, &w.shares, w.summing, w.sums, blockOf(w.knownSums, w.block))
	}
	return &w.shares
}

// walk offers the known rows within the limits. slot is that of one of the queries.
func (w *walker) walk(s *estimator, queries queryBlock, slot int) {
	w.queryBlock, w.kernel, w.home = queries, s.kernel(), -1
	if w.leavesOneOut() {
		w.home = slot / tile.Side
	}
	columns := float64(w.columns())
	w.columnCycles = s.filter.Cost()
	w.stripCycles = columns*(1+w.columnCycles/tile.Side) + stripOverhead
	if s.sums != nil {
		w.knownSums = s.sums.known
	} else if w.kernel.SumsStrips() {
		w.fewLanes = int((columns*w.columnCycles + tileOverhead) / w.stripCycles)
	}
	if !w.walksAlone(s) {
		w.descend(w.root(), 0)
		return
	}
	for lane, limit := range w.limits {
		if limit != tile.Closed {
			w.descendAlone(w.root(), lane)
		}
	}
}

func (w *walker) descend(n *node, depth int) {
	if depth == len(w.levels) {
		w.levels = append(w.levels, new(level))
	}
	l := w.levels[depth]
	w.summing, w.block = &l.values[0], -1
	summed := w.kernel.SumBoxes(l.values[:], w.lanes, n.boxes, w.wanted)
	w.cycles += float64(summed)*(w.columnCycles+tile.Side) + 2*tileOverhead
	if summed < w.columns() {
		return
	}
	if w.knownSums != nil {
		l.values[0] = *w.soFar()
	}
	if n.grouped {
		w.hideOwnGroups(n, &l.values[0])
	}
	left := uint32(1)<<(len(n.starts)-1) - 1
	for left != 0 && tile.LaneHits(w.path, &l.values[0], w.limits, &l.near) {
		left &= l.near.Rows()
		child, busy := w.choose(n, l, left)
		// A visit that makes offers may lower the limits, and then the rest are tested again.
		for before := w.takes; w.takes == before; child = bits.TrailingZeros32(busy) {
			if busy == 0 {
				w.visitStrips(n, l, left)
				return
			}
			if left, busy = left&^(1<<child), busy&^(1<<child); n.children != nil {
				w.descend(n.children[child], depth+1)
			} else {
				w.visitTile(n.starts[child])
			}
		}
	}
}

// hideOwnGroups puts each child that holds only a query's own group beyond any limit of it.
func (w *walker) hideOwnGroups(n *node, values *tile.Values) {
	for child, sole := range n.groups[:len(n.starts)-1] {
		for lane, group := range w.groups {
			if group == sole {
				values[child*tile.Side+lane] = tile.Infinite + 1
			}
		}
	}
}

// choose returns the children that too many queries need for strips, and the one
// of them to start with: that at home, or else that which most queries need.
func (w *walker) choose(n *node, l *level, left uint32) (first int, busy uint32) {
	few, best := 0, 0
	if n.children == nil {
		few = w.fewLanes
	}
	for rest := left; rest != 0; rest &= rest - 1 {
		child := bits.TrailingZeros32(rest) % tile.Side
		lanes := bits.OnesCount16(l.near.Lanes(child))
		busy |= uint32(few-lanes) >> 31 << child
		best = max(best, lanes<<40|int(tile.Infinite+1-l.values[0][child*tile.Side])<<4|child)
	}
	if n.starts[0] <= w.home && w.home < n.starts[len(n.starts)-1] {
		after, _ := slices.BinarySearch(n.starts, w.home+1)
		if home := after - 1; left>>home&1 == 1 {
			return home, busy | 1<<home
		}
	}
	return best % tile.Side, busy
}

func (w *walker) offer(offers []tile.Offer) {
	w.offers = offers[:0]
	w.takes++
	w.take(offers)
}

func (w *walker) visitTile(block int) {
	w.summing, w.block = &w.values[0], block
	summed := w.kernel.Sum(w.values[:], w.lanes, w.known.block(block), w.wanted)
	w.tilesSummed++
	w.columnsSummed += summed
	w.cycles += float64(summed)*w.columnCycles + 2*tileOverhead
	if summed < w.columns() {
		return
	}
	if values := w.soFar(); tile.LaneHits(w.path, values, w.limits, &w.hits) {
		w.offer(w.known.appendOffers(w.offers, block, values, &w.hits, byLane, w.firstList, w.groups))
	}
}

// visitStrips visits the blocks that are left in a bottom node, for the queries that need them.
func (w *walker) visitStrips(n *node, l *level, left uint32) {
	if left == 0 {
		return
	}
	for done := l.near.Rows() &^ left; done != 0; done &= done - 1 {
		l.near.ClearRow(bits.TrailingZeros32(done))
	}
	w.sumStrips(n.starts[0], len(n.starts)-1, &l.near)
}

// sumStrips visits the marked pairs of a lane and one of some blocks.
func (w *walker) sumStrips(first, blocks int, marks *tile.Hits) {
	for _, word := range marks {
		w.cycles += w.stripCycles * float64(bits.OnesCount64(word))
	}
	cells := w.known.cells[first*len(w.lanes):][:blocks*len(w.lanes)]
	if strips := w.kernel.SumStrips(&w.strips, marks, w.lanes, cells, w.limits); len(strips) > 0 {
		w.offer(w.known.appendStripOffers(w.offers, first, strips, w.firstList, w.groups))
	}
}

// A treeScanner fills the shortlists of one block of queries at a time.
type treeScanner struct {
	*walker
	lists *tile.Shortlists
}

func (x *index) newTreeScanner() *treeScanner {
	t := new(treeScanner)
	t.walker = x.newWalker(func(offers []tile.Offer) { t.lists.Insert(x.path, offers) })
	return t
}

func (t *treeScanner) scan(s *estimator, block int, b blockLists) {
	t.lists = &b.lists[0]
	var sums *[tile.Side]float32
	if s.sums != nil {
		sums = blockOf(s.sums.queries, block)
	}
	t.walk(s, queryBlock{
		lanes: t.queries.block(block), limits: blockOf(t.lists.Limits, block-b.From),
		groups: blockOf(t.queries.groups, block), sums: sums, firstList: (block - b.From) * tile.Side,
	}, block*tile.Side)
}
