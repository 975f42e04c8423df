package sieve

import (
	"encoding/binary"
	"math"
	"slices"
)

// FewColumns is the most that Cells take: one step of a Euclidean grid.
const FewColumns = stepBytes / 2

// Cells sorts rounded rows of few columns into the cells of a lattice, so that a query need
// only look at those around it. Each column is cut into slices of about equally many rows.
type Cells struct {
	*Grid
	squared       bool // Sums are as a Euclidean sifter's, and otherwise Manhattan distances.
	added, sorted []point
	cellOf        []int32 // For each added row.
	slices        int     // In a column.
	// sliceOf gives each column's slice for each bucket of steps.
	sliceOf [FewColumns][buckets]uint16
	starts  []int32 // Of each cell's rows. The first column's slices are adjacent.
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
	rowsPerCell = 3
)

func bucketOf(steps int) int {
	return (min(max(steps, math.MinInt16), math.MaxInt16) - math.MinInt16) >> bucketShift
}

// NewCells returns empty cells with room for so many rows.
func (g *Grid) NewCells(rows int, squared bool) *Cells {
	return &Cells{Grid: g, squared: squared, added: make([]point, 0, rows)}
}

// Add takes the rows of a panel, which are numbered from first on.
func (c *Cells) Add(p *Panel, first int) {
	for row := range p.rows {
		word := binary.LittleEndian.Uint64(p.records[row*2*stepBytes:])
		c.added = append(c.added, point{[...]int16{int16(word), int16(word >> 16), int16(word >> 32), int16(word >> 48)}, int32(first + row)})
	}
}

// Sort makes the rows that were added since the last call those that queries find.
func (c *Cells) Sort() {
	points := c.added
	c.slices = min(max(int(math.Pow(float64(len(points))/rowsPerCell, 1/float64(c.columns))), 1), buckets)
	c.cellOf = slices.Grow(c.cellOf[:0], len(points))[:len(points)]
	clear(c.cellOf)
	cells := 1
	for j := range c.columns {
		sliceOf := c.cut(j)
		for i := range points {
			c.cellOf[i] += int32(cells) * int32(sliceOf[uint16(points[i].steps[j]^math.MinInt16)>>bucketShift])
		}
		cells *= c.slices
	}
	// A counting sort, in which each cell's end falls to its start.
	c.starts = slices.Grow(c.starts[:0], cells+1)[:cells+1]
	starts, sorted := c.starts, slices.Grow(c.sorted[:0], len(points))[:len(points)]
	clear(starts)
	for _, cell := range c.cellOf {
		starts[cell]++
	}
	for cell := range cells {
		starts[cell+1] += starts[cell]
	}
	for i, cell := range c.cellOf {
		starts[cell]--
		sorted[starts[cell]] = points[i]
	}
	c.added, c.sorted = points[:0], sorted
}

// cut sets a column's slices from a sample of the added rows.
func (c *Cells) cut(column int) *[buckets]uint16 {
	sliceOf, samples := &c.sliceOf[column], min(len(c.added), 32*c.slices, math.MaxUint16)
	clear(sliceOf[:])
	for i := range samples {
		sliceOf[bucketOf(int(c.added[i*len(c.added)/samples].steps[column]))]++
	}
	before, perSample := 0, float64(c.slices)/float64(samples+1)
	for bucket, count := range sliceOf {
		sliceOf[bucket], before = uint16(float64(before)*perSample), before+int(count)
	}
	return sliceOf
}

// A box is a range of slices in each column, both ends included.
type box [FewColumns]struct{ low, high int }

// boxAround returns a query of a block, and the cells within so many steps and then slices of it.
func (c *Cells) boxAround(block Block, lane, steps, more int) (query [FewColumns]int, b box) {
	for j := range c.columns {
		query[j] = -int(word(block[wordLane(lane, j):]))
		b[j].low = max(int(c.sliceOf[j][bucketOf(query[j]-steps)])-more, 0)
		b[j].high = min(int(c.sliceOf[j][bucketOf(query[j]+steps)])+more, c.slices-1)
	}
	return query, b
}

// Within returns the rows within a limit of one query of a block. The result lasts until the next call.
func (c *Cells) Within(block Block, lane int, limit int32) []Sifted {
	reach := int(limit)
	if c.squared {
		reach = int(math.Sqrt(2*float64(limit) + 1))
	}
	query, b := c.boxAround(block, lane, reach, 0)
	return KeepWithin(c.scan(&query, &b), limit)
}

// Around is like Within, and returns some rows that are near the query: at least so many, or all.
func (c *Cells) Around(block Block, lane, rows int) []Sifted {
	for more := 1; ; more += 1 + more/2 {
		if query, b := c.boxAround(block, lane, 0, more); len(c.scan(&query, &b)) >= min(rows, len(c.sorted)) {
			return c.found
		}
	}
}

// scan returns every row in a box.
func (c *Cells) scan(query *[FewColumns]int, b *box) []Sifted {
	found := c.found[:0]
	for fourth := b[3].low; fourth <= b[3].high; fourth++ {
		for third := b[2].low; third <= b[2].high; third++ {
			for second := b[1].low; second <= b[1].high; second++ {
				first := ((fourth*c.slices+third)*c.slices + second) * c.slices
				found = appendSums(found, c.sorted[c.starts[first+b[0].low]:c.starts[first+b[0].high+1]], query, c.squared)
			}
		}
	}
	c.found, c.Scanned = found, c.Scanned+len(found)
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
