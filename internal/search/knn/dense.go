package knn

import (
	"math/bits"
	"sync"

	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/parallel"
)

// Blocks is a range of a layout's blocks.
type Blocks struct{ From, To int }

func (b Blocks) count() int { return b.To - b.From }

// piece returns the i-th of the ranges of a given size that b is cut into.
func (b Blocks) piece(i, size int) Blocks {
	return Blocks{b.From + i*size, min(b.To, b.From+(i+1)*size)}
}

func (b Blocks) pieces(size int) int { return (b.count() + size - 1) / size }

// blockLists is a range of blocks with their shortlists, one set for each distance of a pass.
type blockLists struct {
	Blocks
	lists []tile.Shortlists
	sums  []*rowSums
}

// reset gives b new blocks and empty lists.
func (b *blockLists) reset(l *layout, blocks Blocks, plans []*distancePlan) {
	b.Blocks = blocks
	if b.lists == nil {
		b.lists, b.sums = make([]tile.Shortlists, len(plans)), make([]*rowSums, len(plans))
	}
	for i, m := range plans {
		b.sums[i] = m.sums
		b.lists[i].Reset(m.shape, blocks.count()*tile.Side)
		for slot := blocks.To*tile.Side - 1; l.rows[slot] < 0; slot-- {
			b.lists[i].Limits[slot-blocks.From*tile.Side] = tile.Closed
		}
	}
}

// A denseScanner visits every tile between two ranges of blocks.
type denseScanner struct {
	*index
	values []tile.Values
	shares tile.Values
	hits   tile.Hits
	// Offers wait until there are enough to hide the time that their lists take to load.
	toLanes, toRows [][]tile.Offer
	kernel          *tile.Kernel // Nil for products on the grid.
	wanted          func() bool

	// The rows have lists only where each tile serves both its blocks.
	lanes, rows         blockLists
	laneBlock, rowBlock int
}

func (x *index) newDenseScanner(kernel *tile.Kernel, lanes, rows blockLists) *denseScanner {
	d := &denseScanner{index: x, kernel: kernel, lanes: lanes, rows: rows, values: make([]tile.Values, len(lanes.lists))}
	d.toLanes, d.toRows = make([][]tile.Offer, len(d.values)), make([][]tile.Offer, len(d.values))
	d.wanted = func() bool {
		for m := range d.values {
			if values := d.soFar(m); d.laneHits(m, values, nil) || d.rowHits(m, values, nil) {
				return true
			}
		}
		return false
	}
	return d
}

// soFar returns a distance's values for the columns that have been summed.
func (d *denseScanner) soFar(distance int) *tile.Values {
	sums := d.lanes.sums[distance]
	if sums == nil {
		return &d.values[distance]
	}
	tile.Shares(d.path, &d.shares, &d.values[distance], blockOf(sums.queries, d.laneBlock), blockOf(sums.known, d.rowBlock))
	return &d.shares
}

func (d *denseScanner) laneHits(distance int, values *tile.Values, hits *tile.Hits) bool {
	return tile.LaneHits(d.path, values, blockOf(d.lanes.lists[distance].Limits, d.laneBlock-d.lanes.From), hits)
}

func (d *denseScanner) rowHits(distance int, values *tile.Values, hits *tile.Hits) bool {
	return d.rows.lists != nil && d.rowBlock != d.laneBlock &&
		tile.RowHits(d.path, values, blockOf(d.rows.lists[distance].Limits, d.rowBlock-d.rows.From), hits)
}

func (d *denseScanner) scan(lanes, rows Blocks) {
	triangle := d.rows.lists != nil && lanes == rows
	for d.laneBlock = lanes.From; d.laneBlock < lanes.To; d.laneBlock++ {
		last := rows.To - 1
		if triangle {
			last = d.laneBlock // Going down from the diagonal meets near blocks first.
		}
		group := soleGroup(blockOf(d.queries.groups, d.laneBlock)[:])
		for d.rowBlock = last; d.rowBlock >= rows.From; d.rowBlock-- {
			if !d.grouped || group == severalGroups || group != soleGroup(blockOf(d.known.groups, d.rowBlock)[:]) {
				d.visit()
			}
		}
	}
	for m := range d.values {
		d.insert(d.lanes, m, &d.toLanes[m], 1)
		d.insert(d.rows, m, &d.toRows[m], 1)
	}
}

func (d *denseScanner) visit() {
	if d.kernel == nil {
		tile.Product(d.path, &d.values[0], d.queries.roundedBlock(d.laneBlock), d.known.roundedBlock(d.rowBlock))
	} else if d.kernel.Sum(d.values, d.queries.block(d.laneBlock), d.known.block(d.rowBlock), d.wanted) < d.columns() {
		return
	}
	const batch = 32
	for m := range d.values {
		values := d.soFar(m)
		if d.laneHits(m, values, &d.hits) {
			d.toLanes[m] = d.known.appendOffers(d.toLanes[m], d.rowBlock, values, &d.hits, byLane,
				(d.laneBlock-d.lanes.From)*tile.Side, blockOf(d.queries.groups, d.laneBlock))
			d.insert(d.lanes, m, &d.toLanes[m], batch)
		}
		if d.rowHits(m, values, &d.hits) {
			d.toRows[m] = d.known.appendOffers(d.toRows[m], d.laneBlock, values, &d.hits, byRow,
				(d.rowBlock-d.rows.From)*tile.Side, blockOf(d.known.groups, d.rowBlock))
			d.insert(d.rows, m, &d.toRows[m], batch)
		}
	}
}

// insert hands the waiting offers to a distance's lists, if there are at least so many.
func (d *denseScanner) insert(b blockLists, distance int, waiting *[]tile.Offer, least int) {
	if len(*waiting) >= least {
		b.lists[distance].Insert(d.path, *waiting)
		*waiting = (*waiting)[:0]
	}
}

// panelBytes is how much of a core's second-level cache a panel of blocks may take.
// Very wide blocks still come leastPanel at a time, so that the third level serves them.
const (
	panelBytes = 400 << 10
	leastPanel = 8
)

// scanDense visits all tiles between two ranges on all cores, a pair of panels at
// a time. Each round pairs every panel with another one, so that a thread rarely
// waits for the lock on a panel's lists.
func (x *index) scanDense(work *workDone, cycles float64, kernel *tile.Kernel, lanes, rows blockLists) {
	blockBytes := 4 * tile.Side * x.columns()
	if kernel == nil {
		blockBytes /= 2
	}
	size := max(1, min(max(panelBytes/blockBytes, leastPanel), 32, lanes.count()/(4*parallel.Threads(work.ctx))))
	panels, rounds := lanes.pieces(size), rows.pieces(size)
	laneLocks, rowLocks := make([]sync.Mutex, panels), make([]sync.Mutex, rounds)
	partner := func(panel, round int) int { return (panel + round) % len(rowLocks) }
	cycles /= float64(panels * rounds)
	triangle := rows.lists != nil && lanes.Blocks == rows.Blocks
	if triangle {
		// In k-d order the early rounds pair near panels, which tightens the limits soon.
		partner = func(panel, round int) int { return panel ^ round }
		rowLocks, rounds = laneLocks, 1<<bits.Len(uint(panels-1))
		cycles *= 2 * float64(panels) / float64(panels+1)
	}
	parallel.Workers(work.ctx, panels*rounds, func() func(int) {
		d := x.newDenseScanner(kernel, lanes, rows)
		return func(job int) {
			i := job % panels
			j := partner(i, job/panels)
			if triangle && j > i || work.ctx.Err() != nil {
				return
			}
			laneLocks[i].Lock()
			defer laneLocks[i].Unlock()
			if rows.lists != nil && &rowLocks[j] != &laneLocks[i] {
				rowLocks[j].Lock()
				defer rowLocks[j].Unlock()
			}
			d.scan(lanes.piece(i, size), rows.piece(j, size))
			work.add(cycles)
		}
	})
}
