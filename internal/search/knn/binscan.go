package knn

import (
	"math"
	"math/bits"
	"slices"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
)

// A boxVisitor can take the rows of a query under infinite p without their keys: they
// are those in a box around it.
type boxVisitor interface {
	rangeVisitor
	takeBoxes(i int, s *binScanner)
}

// Within this range a distance is its own key under infinite p, with room for ties.
const leastRadius, greatestRadius = 0x1p-800, 0x1p800

// suitsBins reports whether a binScanner can answer a query.
func (r *reranker) suitsBins(q rangeQuery) bool {
	radius := r.measure.Distance(q.bound)
	return q.bound == 0 || radius >= leastRadius && radius <= greatestRadius
}

// binsPay reports whether the largest gap leaves so many rows in the range of the
// queries, in a sample, that measuring them would take longer than a binIndex does. So
// does walking the tree of a wide table for many queries.
func (r *reranker) binsPay(queries []rangeQuery) bool {
	const (
		sampledQueries, sampledSlots = 32, 128
		leastShare                   = 1.0 / wordRows
		buildingPairs                = 32 // Indexing a row costs as much as measuring so many.
		wideColumns, manyQueries     = 32, 400
	)
	if r.columns() >= wideColumns && len(queries) >= manyQueries {
		return true
	}
	var rows []int32
	for slot := 0; slot < len(r.known.rows) && r.known.rows[slot] >= 0; slot += 1 + len(r.known.rows)/sampledSlots {
		rows = append(rows, r.known.rows[slot])
	}
	largestGap, gaps := metric.NewMeasure(metric.Norm(math.Inf(1)), cpu.Best), make([]metric.Key, len(rows))
	var within, pairs float64
	for i := 0; i < len(queries); i += 1 + len(queries)/sampledQueries {
		largestGap.Keys(gaps, r.queryIn(queries[i].slot), r.known.data, rows)
		radius := metric.Key(r.measure.Distance(queries[i].bound))
		for _, gap := range gaps {
			if pairs++; gap <= radius {
				within++
			}
		}
	}
	return within > leastShare*pairs && within*float64(len(queries)) > buildingPairs*pairs
}

// A binScanner answers range queries for p above tile.MaxP where the largest gap ties
// for many rows, as in one-hot columns, and so rules out too few.
type binScanner struct {
	reranker
	bins    *binIndex
	visitor boxVisitor
	slot    int // Of the query.

	// Scratch space.
	set, level rowSet
	counts     []gapCounts
	sides      []side
	straddling []struct{ column, bin int }
	entries    []tile.Entry
	found      []neighbor
}

func (s *estimator) newBinScanner(bins *binIndex, visitor boxVisitor) *binScanner {
	words := bins.words()
	measuring := *s
	measuring.exact = false // Rows come with no values.
	return &binScanner{
		reranker: measuring.newReranker(), bins: bins, visitor: visitor,
		set: make(rowSet, words), level: make(rowSet, words), counts: make([]gapCounts, words),
	}
}

func (s *binScanner) scan(queries []rangeQuery) {
	s.visitor.begin(queries)
	for i, q := range queries {
		if s.slot = q.slot; math.IsInf(s.distance.P, 1) {
			s.visitor.takeBoxes(i, s)
		} else {
			s.takeByLevel(i, q.bound)
		}
	}
	s.visitor.end()
}

// box returns exactly the rows outside the query's group that have no gap above radius.
// The set is valid until the next call.
func (s *binScanner) box(radius float64) rowSet {
	query, x := s.queryIn(s.slot), s.bins
	s.sides, s.straddling = s.sides[:0], s.straddling[:0]
	clear(s.set)
	strict := 0 // The sides that drop most rows go first, which empties a word sooner.
	add := func(keep side, rows int) {
		if s.sides = append(s.sides, keep); 2*rows < len(x.rows) {
			s.sides[strict], s.sides[len(s.sides)-1] = keep, s.sides[strict]
			strict++
		}
	}
	for j, cell := range query {
		c := &x.columns[j]
		from, to := c.near(cell, radius)
		if from == to {
			return s.set
		}
		if from > 0 {
			add(side{c.firstCut + from - 1, math.MaxUint64}, len(x.rows)-c.bins[from].rowsBefore)
		}
		if to < len(c.bins) {
			add(side{c.firstCut + to - 1, 0}, c.bins[to].rowsBefore)
		}
		if cell-c.bins[from].least > radius {
			s.straddling = append(s.straddling, struct{ column, bin int }{j, from})
		}
		if c.bins[to-1].greatest-cell > radius {
			s.straddling = append(s.straddling, struct{ column, bin int }{j, to - 1})
		}
	}
	for i := range s.set {
		below, word := x.word(i)
		for _, keep := range s.sides {
			if word &= keep.of(below); word == 0 {
				break
			}
		}
		for _, at := range s.straddling {
			if word == 0 {
				break
			}
			for unsure := word & x.columns[at.column].members(below, at.bin); unsure != 0; unsure &= unsure - 1 {
				bit := bits.TrailingZeros64(unsure)
				if math.Abs(x.data.At(int(x.rows[i*wordRows+bit]), at.column)-query[at.column]) > radius {
					word &^= 1 << bit
				}
			}
		}
		s.set[i] = word
	}
	if group := s.queries.groups[s.slot]; group >= 0 {
		at, _ := slices.BinarySearch(x.byGroup, uint64(group)<<32)
		for ; at < len(x.byGroup) && int32(x.byGroup[at]>>32) == group; at++ {
			bit := uint32(x.byGroup[at])
			s.set[bit/wordRows] &^= 1 << (bit % wordRows)
		}
	}
	return s.set
}

// measureFrom measures the next few rows of a set, from a word on, and returns those
// within a bound and the word to go on from.
func (s *binScanner) measureFrom(set rowSet, word int, bound metric.Key) (found []neighbor, next int) {
	const few = 32
	for s.entries = s.entries[:0]; word < len(set) && len(s.entries) < few; word++ {
		for rest := set[word]; rest != 0; rest &= rest - 1 {
			s.entries = append(s.entries, tile.NewEntry(0, s.bins.rows[word*wordRows+bits.TrailingZeros64(rest)]))
		}
	}
	s.found = slices.DeleteFunc(s.appendMeasured(s.found[:0], s.slot, s.entries), func(n neighbor) bool { return n.key > bound })
	return s.found, word
}

// takeByLevel serves a finite p. A row with c gaps of at least g is at least g c^(1/p)
// away, so rows are measured by rising c until that exceeds the bound.
func (s *binScanner) takeByLevel(i int, bound metric.Key) {
	radius := func() float64 { return max(s.measure.Distance(bound)*(1+keyError), leastRadius) }
	box, gap := s.box(radius()), s.widestCommonGap(radius())
	s.countGaps(box, gap)
	for count, left := 0, box.count(); left > 0; count++ {
		least := gap * math.Pow(float64(count), 1/s.distance.P)
		if least > radius() {
			return
		}
		for word, rows := range box {
			s.level[word] = rows & s.counts[word].equal(count)
		}
		left -= s.level.count()
		for word := 0; word < len(s.level); {
			var found []neighbor
			found, word = s.measureFrom(s.level, word, bound)
			if lower := s.visitor.take(i, found); lower < bound {
				if bound = lower; least > radius() {
					return
				}
			}
		}
	}
}

// widestCommonGap returns a little less than the query's widest gap within radius to
// a value that has a bin to itself, so that gaps which differ by rounding all exceed it.
func (s *binScanner) widestCommonGap(radius float64) (widest float64) {
	for j, cell := range s.queryIn(s.slot) {
		for _, b := range s.bins.columns[j].bins {
			if gap := math.Abs(cell - b.least); b.least == b.greatest && gap > widest && gap <= radius {
				widest = gap
			}
		}
	}
	return widest * (1 - keyError)
}

// gapCounts holds a count for each row of a word, one binary digit in each element.
// The last is set from 64 on, whatever the others say.
type gapCounts [7]uint64

func (c *gapCounts) equal(count int) uint64 {
	const last = len(c) - 1
	if count == 1<<last {
		return c[last]
	}
	rows := ^c[last]
	for digit, ones := range c[:last] {
		rows &= ones ^ (uint64(count>>digit&1) - 1)
	}
	return rows
}

// countGaps counts, for the rows of a set, the columns whose whole bin is beyond a gap.
func (s *binScanner) countGaps(set rowSet, gap float64) {
	s.sides = s.sides[:0]
	for j, cell := range s.queryIn(s.slot) {
		c := &s.bins.columns[j]
		from, to := c.near(cell, gap)
		if from > 0 && from < len(c.bins) {
			s.sides = append(s.sides, side{c.firstCut + from - 1, 0})
		}
		if to > 0 && to < len(c.bins) {
			s.sides = append(s.sides, side{c.firstCut + to - 1, math.MaxUint64})
		}
	}
	for len(s.sides)%8 != 0 {
		s.sides = append(s.sides, side{cut: emptyCut})
	}
	for i, rows := range set {
		if rows != 0 {
			below, _ := s.bins.word(i)
			s.counts[i].set(below, s.sides)
		}
	}
}

// set counts the sides that each row is on, by carry-save adders. They come in eights.
func (c *gapCounts) set(below []uint64, sides []side) {
	add := func(a, b, c uint64) (sum, carry uint64) { return a ^ b ^ c, a&b | (a^b)&c }
	var ones, twos, fours, eights, sixteens, thirtyTwos, more uint64
	for ; len(sides) > 0; sides = sides[8:] {
		eight := (*[8]side)(sides)
		var a, b, first, second uint64
		ones, a = add(ones, eight[0].of(below), eight[1].of(below))
		ones, b = add(ones, eight[2].of(below), eight[3].of(below))
		twos, first = add(twos, a, b)
		ones, a = add(ones, eight[4].of(below), eight[5].of(below))
		ones, b = add(ones, eight[6].of(below), eight[7].of(below))
		twos, second = add(twos, a, b)
		fours, a = add(fours, first, second)
		eights, a = add(eights, a, 0)
		sixteens, a = add(sixteens, a, 0)
		thirtyTwos, a = add(thirtyTwos, a, 0)
		more |= a
	}
	*c = gapCounts{ones, twos, fours, eights, sixteens, thirtyTwos, more}
}
