package knn

import (
	"math"
	"math/bits"
)

// buckets is the number of equal ranges into which a column is cut.
const buckets = 256

// queryBoxes finds the blocks of queries that may want a row, in a table of few columns.
// No gap exceeds an l_p distance, so a block wants only rows in the box around its queries
// and their radii. Each bucket of each column has a bit for every box that reaches into it.
type queryBoxes struct {
	*stream
	origins, scales []float64
	words           int      // In the bits of one bucket.
	reached         []uint64 // By column, bucket and word.
	cells           []float64
	rowsOf          [][]int32
}

func (st *stream) newBoxes() *queryBoxes {
	b := &queryBoxes{stream: st, words: (len(st.blocks) + 63) / 64, rowsOf: make([][]int32, len(st.blocks))}
	b.reached, b.cells = make([]uint64, st.rows.Cols*buckets*b.words), make([]float64, st.panelRows()*st.rows.Cols)
	b.origins, b.scales = st.grid().UsualRanges()
	for j, high := range b.scales {
		b.scales[j] = min(max(buckets/2/(high-b.origins[j]), 0x1p-1000), 0x1p1000)
	}
	return b
}

// bucket never falls as a cell grows. The usual range takes the middle half.
func (b *queryBoxes) bucket(column int, cell float64) int {
	place := (cell-b.origins[column])*b.scales[column] + buckets/4
	switch {
	case place < 0:
		return 0
	case place >= buckets:
		return buckets - 1
	}
	return int(place)
}

func (b *queryBoxes) bitsAt(column, bucket int) []uint64 {
	return b.reached[(column*buckets+bucket)*b.words:][:b.words]
}

// shrink fits the boxes to the queries' present radii.
func (b *queryBoxes) shrink() {
	clear(b.reached)
	for block := range b.blocks {
		for j := range b.origins {
			low, high, slots := math.Inf(1), math.Inf(-1), b.slotsOf(block)
			for slot := slots.From; slot < slots.To; slot++ {
				cell, radius := b.queries.At(slot, j), b.leaders[slot].radius.load()*(1+keyError)
				low, high = min(low, cell-radius), max(high, cell+radius)
			}
			for bucket, last := b.bucket(j, low), b.bucket(j, high); bucket <= last; bucket++ {
				b.bitsAt(j, bucket)[block/64] |= 1 << (block % 64)
			}
		}
	}
}

// sort returns, for each block, which of some rows lie in its box. They count from the first.
func (b *queryBoxes) sort(rows Blocks) [][]int32 {
	for block := range b.rowsOf {
		b.rowsOf[block] = b.rowsOf[block][:0]
	}
	columns := b.rows.Cols
	b.rows.CopyRows(b.cells[:rows.count()*columns], rows.From)
	var starts [boxColumns]int
	for row := range rows.count() {
		for j, cell := range b.cells[row*columns:][:columns] {
			starts[j] = (j*buckets + b.bucket(j, cell)) * b.words
		}
		for word := range b.words {
			set := ^uint64(0)
			for _, start := range starts[:columns] {
				set &= b.reached[start+word]
			}
			for ; set != 0; set &= set - 1 {
				inside := &b.rowsOf[64*word+bits.TrailingZeros64(set)]
				*inside = append(*inside, int32(row))
			}
		}
	}
	return b.rowsOf
}
