package knn

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
)

// crowdedBallots visits the ballots at the crowded edges of some queries. It
// finds all rows within each edge again, and keeps only the counts of their classes.
func (l *Lists) crowdedBallots(ctx context.Context, p Problem, queries []int32, ks []int, labels dataset.Labels, visit func(Ballot)) error {
	prepared, err := p.inCheaperForm(Options{}).prepare(ctx, l.Distance)
	if err != nil {
		return err
	}
	tieCount := &tieCount{lists: l, ks: ks, labels: labels, visit: visit}
	if prepared.Rows.Sparse != nil {
		return newSparseSearch(prepared, l.Distance).countCrowded(ctx, tieCount, queries)
	}
	s := newIndex(ctx, prepared, cpu.Best).newEstimator(l.Distance)
	g := s.newReranker()
	var ranges []rangeQuery
	for slot, query := range s.queries.rows {
		if _, crowded := slices.BinarySearch(queries, query); crowded {
			ranges = append(ranges, rangeQuery{slot, slices.Max(tieCount.boundsAt(nil, &g, slot))})
		}
	}
	return s.scanRanges(ctx, ranges, func() rangeVisitor {
		return &counter{tieCount: tieCount, reranker: s.newReranker(), box: newBallotBox(labels)}
	})
}

// A tieCount is what the counters of one call share.
type tieCount struct {
	lists  *Lists
	ks     []int
	labels dataset.Labels
	mutex  sync.Mutex
	visit  func(Ballot)
}

// notCrowded is the bound of an edge that needs no counting.
const notCrowded metric.Key = -1

// bounds appends, for each k, the greatest key within the edge of a query.
func (c *tieCount) bounds(dst []metric.Key, measure *metric.Measure, query int, keyOf func(row int32) metric.Key) []metric.Key {
	for _, k := range c.ks {
		bound := notCrowded
		if e, votes := c.lists.edgeAt(query, k); e.crowded() {
			_, bound = measure.TieRange(keyOf(c.lists.head(query, k)[votes-1]))
		}
		dst = append(dst, bound)
	}
	return dst
}

// boundsAt is bounds for the query in a slot.
func (c *tieCount) boundsAt(dst []metric.Key, g *reranker, slot int) []metric.Key {
	return c.bounds(dst, g.measure, int(g.queries.rows[slot]), func(row int32) metric.Key { return g.keyOf(slot, row) })
}

// voters counts the rows of one class, and sums their amounts.
type voters struct {
	rows int
	// lost is what rounding took from amount, so that a huge one can be taken out again.
	amount, lost float64
}

func (v *voters) add(rows int, amount float64) {
	sum := v.amount + amount
	added := sum - v.amount
	v.rows, v.amount, v.lost = v.rows+rows, sum, v.lost+(v.amount-(sum-added))+(amount-added)
}

// emptyCounts returns zeros by label and class, in the memory of counts.
func emptyCounts(counts [][]voters, labels dataset.Labels) [][]voters {
	counts = slices.Grow(counts[:0], len(labels))[:len(labels)]
	for li, label := range labels {
		counts[li] = append(counts[li][:0], make([]voters, len(label.Classes))...)
	}
	return counts
}

// A counter counts the classes within the crowded edges of a batch of queries.
type counter struct {
	*tieCount
	reranker
	box      *ballotBox
	batch    []rangeQuery
	everyone [][]voters // All known rows, by label and class, once they are needed.
	lanes    [tile.Side]struct {
		bounds []metric.Key
		// counts[k][label][class]. Edges with the same bound use the first one's counts.
		counts [][][]voters
	}
}

func (c *counter) begin(queries []rangeQuery) {
	c.batch = queries
	for i, q := range queries {
		lane := &c.lanes[i]
		lane.bounds = c.boundsAt(lane.bounds[:0], &c.reranker, q.slot)
		for k := range c.ks {
			if len(lane.counts) == k {
				lane.counts = append(lane.counts, nil)
			}
			lane.counts[k] = emptyCounts(lane.counts[k], c.labels)
		}
		if query := c.queries.rows[q.slot]; !c.grouped && c.ownCopies(query) != nil {
			c.take(i, []neighbor{{c.keyOf(q.slot, query), query}})
		}
	}
}

func (c *counter) take(i int, found []neighbor) metric.Key {
	lane := &c.lanes[i]
	for k, bound := range lane.bounds {
		if bound == notCrowded || slices.Index(lane.bounds, bound) < k {
			continue
		}
		for _, n := range found {
			if n.key <= bound {
				c.count(lane.counts[k], n.row, 1)
			}
		}
	}
	return c.batch[i].bound
}

// count adds a row and its copies to the counts of each label, or with sign -1 takes them out.
func (c *counter) count(counts [][]voters, row int32, sign int) {
	rows := c.copies(row)
	if rows == nil {
		rows = []int32{row}
	}
	for li := range c.labels {
		label := &c.labels[li]
		for _, row := range rows {
			counts[li][label.ClassOf[row]].add(sign, float64(sign)*label.Amount(row))
		}
	}
}

// takeBoxes counts the rows within each edge or, where they are fewer, those beyond it.
func (c *counter) takeBoxes(i int, s *binScanner) {
	lane := &c.lanes[i]
	for k, bound := range lane.bounds {
		if bound == notCrowded || slices.Index(lane.bounds, bound) < k {
			continue
		}
		box, sign := s.box(float64(bound)), 1
		if 2*box.count() > len(s.bins.rows) {
			sign = -1
			c.countEveryone(lane.counts[k], s.bins.rows)
		}
		for word, rows := range box {
			if sign < 0 {
				_, all := s.bins.word(word)
				rows ^= all
			}
			for ; rows != 0; rows &= rows - 1 {
				c.count(lane.counts[k], s.bins.rows[word*wordRows+bits.TrailingZeros64(rows)], sign)
			}
		}
	}
}

func (c *counter) countEveryone(counts [][]voters, rows []int32) {
	if c.everyone == nil {
		for _, label := range c.labels {
			c.everyone = append(c.everyone, make([]voters, len(label.Classes)))
		}
		for _, row := range rows {
			c.count(c.everyone, row, 1)
		}
	}
	for li, classes := range c.everyone {
		for class, all := range classes {
			counts[li][class].add(all.rows, all.amount)
			counts[li][class].lost += all.lost
		}
	}
}

func (c *counter) end() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for i, q := range c.batch {
		lane, first := &c.lanes[i], c.queries.rows[q.slot]
		queries, ownKey := c.ownCopies(first), noBound
		if queries == nil {
			queries = []int32{first}
		} else if !c.grouped {
			ownKey = c.keyOf(q.slot, first)
		}
		for k, bound := range lane.bounds {
			for _, query := range queries {
				if bound != notCrowded {
					c.cast(c.box, int(query), k, lane.counts[slices.Index(lane.bounds, bound)], ownKey <= bound)
				}
			}
		}
	}
}

// cast visits a query's ballots for one k. counts has the rows nearer than the
// edge too, and the query itself if countsSelf is set.
func (c *tieCount) cast(box *ballotBox, query, k int, counts [][]voters, countsSelf bool) {
	e, votes := c.lists.edgeAt(query, c.ks[k])
	for li, label := range c.labels {
		sharers := 0
		for class, count := range counts[li] {
			if countsSelf && int32(class) == label.ClassOf[query] {
				count.add(-1, -label.Amount(int32(query)))
			}
			if sharers += count.rows; count.rows > 0 {
				box.add(int32(class), false, count.amount+count.lost)
			}
		}
		for _, row := range c.lists.head(query, e.nearer()) {
			box.add(label.ClassOf[row], true, label.Amount(row))
			box.add(label.ClassOf[row], false, -label.Amount(row))
		}
		c.visit(Ballot{query, k, li, box.count(votes-e.nearer(), sharers-e.nearer()), float64(votes), true})
	}
}
