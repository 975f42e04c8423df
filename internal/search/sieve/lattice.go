package sieve

import (
	"encoding/binary"
	"math"
	"slices"
)

// FewColumns is the most that a Lattice takes: one step of a Euclidean grid.
const FewColumns = stepBytes / 2

// A Lattice sorts rounded rows of few columns into bins, so that a query need only look at
// those around it. Each column is cut into slices of about equally many rows, and a bin is
// one slice of each.
type Lattice struct {
	*Grid
	squared       bool // Sums are as a Euclidean sifter's, and otherwise Manhattan distances.
	added, sorted []point
	binOf         []int32 // For each added row.
	slices        int     // In a column.
	// sliceOf gives each column's slice for each bucket of steps.
	sliceOf [FewColumns][buckets]uint16
	starts  []int32 // Of each bin's rows. The first column's slices are adjacent.
	found   []Sifted
	// Scanned counts the rows that queries have looked at.
	Scanned int
}

type point struct {
	steps [FewColumns]int16
	row   int32
}

const (
	bucketShift = 3
	buckets     = 1 << (16 - bucketShift)
	rowsPerBin  = 3
)

func bucketOf(steps int) int {
	return (min(max(steps, math.MinInt16), math.MaxInt16) - math.MinInt16) >> bucketShift
}

// NewLattice returns an empty lattice with room for so many rows.
func (g *Grid) NewLattice(rows int, squared bool) *Lattice {
	return &Lattice{Grid: g, squared: squared, added: make([]point, 0, rows)}
}

// Add takes the rows of a panel, which are numbered from first on.
func (l *Lattice) Add(p *Panel, first int) {
	for row := range p.rows {
		word := binary.LittleEndian.Uint64(p.records[row*2*stepBytes:])
		l.added = append(l.added, point{[...]int16{int16(word), int16(word >> 16), int16(word >> 32), int16(word >> 48)}, int32(first + row)})
	}
}

// Sort makes the rows that were added since the last call those that queries find.
func (l *Lattice) Sort() {
	points := l.added
	l.slices = min(max(int(math.Pow(float64(len(points))/rowsPerBin, 1/float64(l.columns))), 1), buckets)
	l.binOf = slices.Grow(l.binOf[:0], len(points))[:len(points)]
	clear(l.binOf)
	bins := 1
	for j := range l.columns {
		sliceOf := l.cut(j)
		for i := range points {
			l.binOf[i] += int32(bins) * int32(sliceOf[uint16(points[i].steps[j]^math.MinInt16)>>bucketShift])
		}
		bins *= l.slices
	}
	// A counting sort, in which each bin's end falls to its start.
	l.starts = slices.Grow(l.starts[:0], bins+1)[:bins+1]
	starts, sorted := l.starts, slices.Grow(l.sorted[:0], len(points))[:len(points)]
	clear(starts)
	for _, bin := range l.binOf {
		starts[bin]++
	}
	for bin := range bins {
		starts[bin+1] += starts[bin]
	}
	for i, bin := range l.binOf {
		starts[bin]--
		sorted[starts[bin]] = points[i]
	}
	l.added, l.sorted = points[:0], sorted
}

// cut sets a column's slices from a sample of the added rows.
func (l *Lattice) cut(column int) *[buckets]uint16 {
	sliceOf, samples := &l.sliceOf[column], min(len(l.added), 32*l.slices, math.MaxUint16)
	clear(sliceOf[:])
	for i := range samples {
		sliceOf[bucketOf(int(l.added[i*len(l.added)/samples].steps[column]))]++
	}
	before, perSample := 0, float64(l.slices)/float64(samples+1)
	for bucket, count := range sliceOf {
		sliceOf[bucket], before = uint16(float64(before)*perSample), before+int(count)
	}
	return sliceOf
}

// A box is a range of slices in each column, both ends included.
type box [FewColumns]struct{ low, high int }

// boxAround returns a query of a block, and the bins within so many steps and then slices of it.
func (l *Lattice) boxAround(block Block, lane, steps, more int) (query [FewColumns]int, b box) {
	for j := range l.columns {
		query[j] = -int(word(block[wordLane(lane, j):]))
		b[j].low = max(int(l.sliceOf[j][bucketOf(query[j]-steps)])-more, 0)
		b[j].high = min(int(l.sliceOf[j][bucketOf(query[j]+steps)])+more, l.slices-1)
	}
	return query, b
}

// Within returns the rows within a limit of one query of a block. The result lasts until the next call.
func (l *Lattice) Within(block Block, lane int, limit int32) []Sifted {
	reach := int(limit)
	if l.squared {
		reach = int(math.Sqrt(2*float64(limit) + 1))
	}
	query, b := l.boxAround(block, lane, reach, 0)
	return KeepWithin(l.scan(&query, &b), limit)
}

// Around is like Within, and returns some rows that are near the query: at least so many, or all.
func (l *Lattice) Around(block Block, lane, rows int) []Sifted {
	for more := 1; ; more += 1 + more/2 {
		if query, b := l.boxAround(block, lane, 0, more); len(l.scan(&query, &b)) >= min(rows, len(l.sorted)) {
			return l.found
		}
	}
}

// scan returns every row in a box.
func (l *Lattice) scan(query *[FewColumns]int, b *box) []Sifted {
	found := l.found[:0]
	for fourth := b[3].low; fourth <= b[3].high; fourth++ {
		for third := b[2].low; third <= b[2].high; third++ {
			for second := b[1].low; second <= b[1].high; second++ {
				first := ((fourth*l.slices+third)*l.slices + second) * l.slices
				found = appendSums(found, l.sorted[l.starts[first+b[0].low]:l.starts[first+b[0].high+1]], query, l.squared)
			}
		}
	}
	l.found, l.Scanned = found, l.Scanned+len(found)
	return found
}

func appendSums(found []Sifted, points []point, query *[FewColumns]int, squared bool) []Sifted {
	w, x, y, z := query[0], query[1], query[2], query[3]
	for i := range points {
		p := &points[i]
		a, b, c, d := int(p.steps[0])-w, int(p.steps[1])-x, int(p.steps[2])-y, int(p.steps[3])-z
		sum := (a*a + b*b + c*c + d*d) >> 1
		if !squared {
			sum = max(a, -a) + max(b, -b) + max(c, -c) + max(d, -d)
		}
		found = append(found, NewSifted(int32(sum), p.row))
	}
	return found
}
