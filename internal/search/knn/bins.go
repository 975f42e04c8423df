package knn

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/packed"
	"whichnorm/internal/sys/parallel"
)

// A rowSet has a bit for each row of a binIndex.
type rowSet []uint64

const wordRows = 64

func (s rowSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// A binIndex is a range-encoded bitmap index: it cuts each column into bins, and holds
// the set of rows below each cut. So one operation tests a gap of 64 rows, and unlike a
// float32 estimate it tells a gap that equals a bound from one just below it.
type binIndex struct {
	data    *matrix.Dense
	rows    []int32  // The known rows, rising. A row's place here is its bit.
	byGroup []uint64 // A group above each of its bits, rising.
	columns []binnedColumn
	// below has, for each word of rows, that word of every cut's set.
	below []uint64
	cuts  int
}

// A binnedColumn's cut i lies between its bins i and i+1.
type binnedColumn struct {
	bins     []bin
	firstCut int
}

type bin struct {
	least, greatest float64
	rowsBefore      int // In the earlier bins.
}

// emptyCut belongs to no column, and has no row below it.
const emptyCut = 0

// sampledRows supply the cuts, and so bound the number of a column's bins.
const sampledRows = 64

func newBinIndex(ctx context.Context, known *layout) *binIndex {
	x := &binIndex{data: known.data, cuts: emptyCut + 1, columns: make([]binnedColumn, known.data.Cols)}
	for slot, row := range known.rows {
		if row >= 0 {
			x.byGroup = append(x.byGroup, uint64(row)<<32|uint64(known.groups[slot]))
		}
	}
	slices.Sort(x.byGroup)
	for bit, rowAndGroup := range x.byGroup {
		x.rows, x.byGroup[bit] = append(x.rows, int32(rowAndGroup>>32)), rowAndGroup<<32|uint64(bit)
	}
	slices.Sort(x.byGroup)

	const cellsPerLine = 8
	starts := make([][]float64, len(x.columns))
	parallel.Ranges(ctx, len(x.columns), cellsPerLine, func(from, to int) { x.findBins(x.columns[from:to], starts[from:to], from) })
	for j := range x.columns {
		x.columns[j].firstCut = x.cuts
		x.cuts += len(starts[j])
	}
	x.below = packed.Make[uint64](x.words() * x.cuts)
	parallel.Ranges(ctx, x.words(), 16, func(from, to int) {
		for word := from; word < to; word++ {
			x.fill(word, starts)
		}
	})
	return x
}

func (x *binIndex) words() int { return (len(x.rows) + wordRows - 1) / wordRows }

// word returns one word of every cut's set, and the bits of it that stand for rows.
func (x *binIndex) word(i int) (below []uint64, all uint64) {
	return x.below[i*x.cuts:][:x.cuts], math.MaxUint64 >> max(0, (i+1)*wordRows-len(x.rows))
}

// binOf returns how many of the rising starts are at most v.
func binOf(starts []float64, v float64) (n int) {
	for size := len(starts); size > 0; size /= 2 {
		var step int // A number, since a branch would be mispredicted.
		if starts[n+size/2] <= v {
			step = 1
		}
		n += step * (size - size/2)
	}
	return n
}

// findBins cuts some columns, from the first on, and sets the values at which their
// bins after the lowest start. A common value gets a bin to itself.
func (x *binIndex) findBins(columns []binnedColumn, starts [][]float64, first int) {
	for j := range columns {
		for i := range sampledRows {
			v := x.data.At(int(x.rows[i*len(x.rows)/sampledRows]), first+j)
			if slices.Contains(starts[j], v) {
				v = math.Nextafter(v, math.Inf(1))
			}
			starts[j] = append(starts[j], v)
		}
		slices.Sort(starts[j])
		starts[j] = slices.Compact(starts[j])
		columns[j].bins = slices.Repeat([]bin{{least: math.Inf(1), greatest: math.Inf(-1)}}, len(starts[j])+1)
	}
	for _, row := range x.rows {
		for j, v := range x.data.Row(int(row))[first:][:len(columns)] {
			b := &columns[j].bins[binOf(starts[j], v)]
			if b.rowsBefore++; v < b.least || v > b.greatest {
				b.least, b.greatest = min(b.least, v), max(b.greatest, v)
			}
		}
	}
	for j := range columns {
		bins, before := slices.DeleteFunc(columns[j].bins, func(b bin) bool { return b.rowsBefore == 0 }), 0
		columns[j].bins, starts[j] = bins, starts[j][:0]
		for i, b := range bins {
			if bins[i].rowsBefore, before = before, before+b.rowsBefore; i > 0 {
				starts[j] = append(starts[j], b.least)
			}
		}
	}
}

func (x *binIndex) fill(word int, starts [][]float64) {
	below, _ := x.word(word)
	rows := x.rows[word*wordRows : min(len(x.rows), (word+1)*wordRows)]
	var members [sampledRows + 1]uint64
	for j, column := range x.columns {
		clear(members[:len(column.bins)])
		for bit, row := range rows {
			members[binOf(starts[j], x.data.At(int(row), j))] |= 1 << bit
		}
		var set uint64
		for cut := range starts[j] {
			set |= members[cut]
			below[column.firstCut+cut] = set
		}
	}
}

// A side is the rows below a cut or, where flip has all bits set, those above it.
type side struct {
	cut  int
	flip uint64
}

func (s side) of(below []uint64) uint64 { return below[s.cut] ^ s.flip }

// near returns the range of the bins that reach to within radius of a cell. It may be empty.
func (c *binnedColumn) near(cell, radius float64) (from, to int) {
	for to = len(c.bins); from < to && cell-c.bins[from].greatest > radius; {
		from++
	}
	for from < to && c.bins[to-1].least-cell > radius {
		to--
	}
	return from, to
}

// members returns one word of the rows in a bin, and perhaps bits that stand for no row.
func (c *binnedColumn) members(below []uint64, bin int) uint64 {
	set := uint64(math.MaxUint64)
	if bin > 0 {
		set = ^below[c.firstCut+bin-1]
	}
	if bin < len(c.bins)-1 {
		set &= below[c.firstCut+bin]
	}
	return set
}
