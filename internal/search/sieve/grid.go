// Package sieve rules out pairs of rows by their distance on a grid of small integers,
// under the Manhattan or the Euclidean norm. Rounding moves a cell by at most half a
// step, and clamping widens no gap, so a pair that is far apart on the grid is far apart.
//
// Rows are rounded as they lie, one after another, which costs little more than reading
// them. Only the queries are turned, sixteen to a block, so that each has a vector lane.
package sieve

import (
	"cmp"
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
)

const (
	// A step is eight bytes of a rounded row: eight Manhattan cells, or four Euclidean ones of int16.
	stepBytes = 8
	// After each chunk of up to chunkSteps, the rows that are already too far are dropped.
	chunkSteps = 64
	// MaxColumns keeps every sum within int32.
	MaxColumns = 1 << 20
)

// A Grid rounds the rows of one table, and queries like them.
type Grid struct {
	euclidean bool
	columns   int
	scale     float64    // Steps for each unit of the data.
	bounds    [2]float64 // The least and greatest rounded cell.
	axes      []float64  // For each eight columns, their origins and then their scales. Both are 0 past the last.
	chunks    []chunk    // The most varied first.
	kernels   kernels
}

// A chunk is a range of columns. A row's record for it is the rounded cells and one
// more step, which in a Euclidean grid starts with half their sum of squares.
type chunk struct {
	first, steps int
	spread       float64
}

func (c chunk) recordBytes() int { return (c.steps + 1) * stepBytes }

func cellsPerStep(euclidean bool) int {
	if euclidean {
		return stepBytes / 2
	}
	return stepBytes
}

// NewGrid fits a grid to a sample of a table's rows.
func NewGrid(path cpu.Path, table *matrix.Dense, euclidean bool) *Grid {
	g := &Grid{euclidean: euclidean, columns: table.Cols, bounds: [2]float64{0, math.MaxUint8}, kernels: kernelsOf(path, euclidean)}
	leastRoom := 1.25
	if euclidean { // Half of a squared distance then fits in int32.
		greatest := math.Floor(math.MaxInt16 / math.Sqrt(float64(table.Cols)))
		g.bounds, leastRoom = [2]float64{-greatest, greatest}, 2
	}
	lows, highs := usualRanges(table)
	widest := 0.0
	for j, low := range lows {
		widest = max(widest, highs[j]-low)
	}
	// Steps that the distances can spare go to rows beyond the usual range.
	steps := g.bounds[1] - g.bounds[0]
	g.scale = steps / min(max(steps/2048, leastRoom), 16) / cmp.Or(widest, 1)
	g.scale = min(max(g.scale, 0x1p-1000), 0x1p1000) // A difference that overflows is then off the grid.
	g.axes = make([]float64, (table.Cols+7)/8*16)
	for j, low := range lows {
		origin := low/2 + highs[j]/2 - (g.bounds[0]+g.bounds[1])/2/g.scale
		g.axes[j/8*8+j], g.axes[j/8*8+j+8] = max(origin, -math.MaxFloat64), g.scale
	}
	perStep := cellsPerStep(euclidean)
	count := (table.Cols-1)/(chunkSteps*perStep) + 1
	size := ((table.Cols-1)/count/8 + 1) * 8
	for first := 0; first < table.Cols; first += size {
		last := min(first+size, table.Cols)
		c := chunk{first: first, steps: (last-first-1)/perStep + 1}
		for j := first; j < last; j++ {
			c.spread += highs[j] - lows[j]
		}
		g.chunks = append(g.chunks, c)
	}
	slices.SortStableFunc(g.chunks, func(a, b chunk) int { return cmp.Compare(b.spread, a.spread) })
	return g
}

// usualRanges returns each column's second least and second greatest cell in a sample,
// which one wild row cannot stretch.
func usualRanges(table *matrix.Dense) (lows, highs []float64) {
	const samples = 64
	row := make([]float64, table.Cols)
	least, greatest := slices.Repeat([]float64{math.Inf(1)}, table.Cols), slices.Repeat([]float64{math.Inf(-1)}, table.Cols)
	lows, highs = slices.Clone(least), slices.Clone(greatest)
	for i := range samples {
		table.CopyRows(row, (2*i+1)*table.Rows/(2*samples))
		for j, v := range row {
			if v < lows[j] {
				least[j], lows[j] = min(v, least[j]), max(v, least[j])
			}
			if v > highs[j] {
				greatest[j], highs[j] = max(v, greatest[j]), min(v, greatest[j])
			}
		}
	}
	return lows, highs
}

// A Panel holds a range of rounded rows, chunk after chunk.
type Panel struct {
	rows    int
	records []byte
}

// RowBytes returns the size of a rounded row.
func (g *Grid) RowBytes() (size int) {
	for _, c := range g.chunks {
		size += c.recordBytes()
	}
	return size
}

// Round sets a panel to rows from to to-1 of a table, reusing its memory.
func (s *Sifter) Round(p *Panel, table *matrix.Dense, from, to int) {
	size := (to - from) * s.RowBytes()
	p.rows, p.records = to-from, slices.Grow(p.records[:0], size)[:size]
	batch := (len(s.cells) - 8) / s.columns
	for done := 0; done < p.rows; done += batch {
		rows, records := min(batch, p.rows-done), p.records
		table.CopyRows(s.cells[:rows*s.columns], from+done)
		for _, c := range s.chunks {
			s.round(records[done*c.recordBytes():][:rows*c.recordBytes()], s.cells, c)
			records = records[p.rows*c.recordBytes():]
		}
	}
}
