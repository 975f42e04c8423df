package sieve

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

const (
	// FewColumns is the most that Boxes take: one step of a Euclidean grid.
	FewColumns = stepBytes / 2
	// buckets is the number of equal ranges into which a column is cut.
	buckets = 256
)

// Boxes finds the blocks of queries that may want a row, on a Euclidean grid of few columns. No gap
// exceeds the distance, so a block wants only rows in the box around its queries and their
// limits. Each bucket of each column has a bit for every box that reaches into it.
type Boxes struct {
	*Grid
	shift   uint     // A bucket is 2^shift steps wide.
	words   int      // In the bits of one bucket.
	reached []uint64 // By column, bucket and word.
	rowsOf  [][]int32
	found   []rowBits
}

// rowBits is one word of the bits for the boxes that hold a row.
type rowBits struct {
	set             uint64
	row, firstBlock int32
}

// NewBoxes returns empty boxes for so many blocks.
func (g *Grid) NewBoxes(blocks int) *Boxes {
	b := &Boxes{Grid: g, words: (blocks + 63) / 64, rowsOf: make([][]int32, blocks)}
	b.reached = make([]uint64, g.columns*buckets*b.words)
	b.shift = uint(bits.Len(uint(g.usualSteps) * 2 / buckets)) // The usual range takes from a quarter to half of them.
	return b
}

// bucket never falls as a rounded cell grows.
func (b *Boxes) bucket(cell int) int {
	return min(max(cell>>(b.shift&63)+buckets/2, 0), buckets-1)
}

// Clear empties every box.
func (b *Boxes) Clear() { clear(b.reached) }

// Enclose sets the box of the block with a number.
func (b *Boxes) Enclose(number int, block Block, limits *Sums) {
	var lows, highs [FewColumns]int
	for j := range lows {
		lows[j], highs[j] = math.MaxInt32, math.MinInt32
	}
	for lane, limit := range limits {
		if limit == Closed {
			continue
		}
		reach := int(math.Sqrt(2 * (float64(limit) + 1))) // Halving has taken up to 1 off the sum.
		for j := range b.columns {
			cell := -int(word(block[wordLane(lane, j):]))
			lows[j], highs[j] = min(lows[j], cell-reach), max(highs[j], cell+reach)
		}
	}
	for j := range b.columns {
		for bucket, last := b.bucket(lows[j]), b.bucket(highs[j]); bucket <= last; bucket++ {
			b.reached[(j*buckets+bucket)*b.words+number/64] |= 1 << (number % 64)
		}
	}
}

// Sort returns, for each block, which of a panel's rows from to to-1 lie in its box. The
// result lasts until the next call.
func (b *Boxes) Sort(p *Panel, from, to int) [][]int32 {
	for block := range b.rowsOf {
		b.rowsOf[block] = b.rowsOf[block][:0]
	}
	// Which words are empty cannot be predicted, so each is written, and kept only if it is not.
	found, count := slices.Grow(b.found[:0], (to-from)*b.words)[:(to-from)*b.words], 0
	var room [FewColumns]int
	starts := room[:b.columns]
	for row := from; row < to; row++ {
		cells := binary.LittleEndian.Uint64(p.records[row*2*stepBytes:])
		for j := range starts {
			starts[j], cells = (j*buckets+b.bucket(int(int16(cells))))*b.words, cells>>16
		}
		for word := range b.words {
			set := ^uint64(0)
			for _, start := range starts {
				set &= b.reached[start+word]
			}
			found[count] = rowBits{set, int32(row), int32(64 * word)}
			count += int((set | -set) >> 63)
		}
	}
	for b.found = found; count > 0; {
		found, count = found[:count], 0
		for _, f := range found {
			inside := &b.rowsOf[int(f.firstBlock)+bits.TrailingZeros64(f.set)]
			*inside = append(*inside, f.row)
			f.set &= f.set - 1
			found[count] = f
			count += int((f.set | -f.set) >> 63)
		}
	}
	return b.rowsOf
}
