package lorentz

import (
	"math"
	"math/bits"

	"whichnorm/internal/eval/split"
	"whichnorm/internal/sys/cpu"
)

// Up to fewRows rows are quicker to label than to filter for each batch of slopes. One pass for
// the whole Euclidean grid drops so many that it repays itself above veryFewRows.
const fewRows, veryFewRows = 80, 8

// A column holds a cell of each training row, padded to a multiple of 16.
type column struct {
	cells   []float64
	squares []float32 // Of the gaps from centre.
	centre  float64
}

// A plane is the training rows on a pair of columns.
type plane struct{ xs, ys *column }

func newPlanes(train split.Rows, pairs []Pair) (planes []plane) {
	columns := make(map[int]*column)
	columnAt := func(j int) *column {
		if columns[j] == nil {
			cells := append(train.Column(j), make([]float64, -train.Rows&15)...)
			columns[j] = &column{cells, make([]float32, len(cells)), math.NaN()}
		}
		return columns[j]
	}
	for _, pair := range pairs {
		planes = append(planes, plane{columnAt(pair.I), columnAt(pair.J)})
	}
	return planes
}

// A window bounds Δx² + slope Δy² at two slopes. A row that is above both ceilings,
// or below both floors, is outside it at every slope between.
type window [2]windowEnd

type windowEnd struct{ slope, floor, ceiling float32 }

// A filter finds the few rows that can be among a query's three nearest. Any three
// rows bound the third distance, and three that are close by bound it tightly.
type filter struct {
	kernels
	masks       masks
	tags        []uint64 // Of every training row.
	voters      []uint64 // A bit for each row.
	voterCount  int
	filterAbove int // Up to this many voters, at least 3, are all candidates.

	// The query, and its rough squared gaps to every row.
	plane   plane
	x, y    float64
	us, vs  []float32
	closeBy [3]gap
	rows    int // No later row can be among its nearest.

	// Scratch space.
	window  window
	outside []uint64
	gaps    []gap
}

// newFilter returns a filter in which every row votes.
func newFilter(path cpu.Path, train split.Rows, filterAbove int) *filter {
	masks, classBits := newMasks(train.Rows, train.Classes)
	words := (train.Rows + 63) / 64
	f := &filter{
		kernels: kernelsOf[path], masks: masks, filterAbove: filterAbove,
		voters: make([]uint64, words), outside: make([]uint64, words),
		gaps: make([]gap, train.Rows),
	}
	for row, class := range train.ClassOf {
		f.tags = append(f.tags, uint64(row)<<classBits|uint64(class))
	}
	f.setVoters(func(int) bool { return true })
	return f
}

// setVoters chooses the rows that vote.
func (f *filter) setVoters(votes func(row int) bool) {
	clear(f.voters)
	f.voterCount = 0
	for row := range f.tags {
		if votes(row) {
			f.voters[row/64] |= 1 << (row % 64)
			f.voterCount++
		}
	}
}

// setQuery makes (x, y) the query.
func (f *filter) setQuery(p plane, x, y float64) {
	f.plane, f.x, f.y, f.rows = p, x, y, len(f.tags)
	if f.voterCount <= f.filterAbove {
		return
	}
	f.us, f.vs = f.squareGaps(p.xs, x), f.squareGaps(p.ys, y)
	// Among z-scores, the first circle usually holds three rows.
	var circle []gap
	for radius := 32 / float32(f.voterCount); len(circle) < 3; radius *= 4 {
		if f.mark(window{{1, -radius, radius}, {1, -radius, radius}}); f.stopAtCopies() {
			return
		}
		circle = f.measure()
	}
	sums := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	for _, g := range circle {
		if sum := g.u + g.v; sum < sums[2] {
			at := 2
			for ; at > 0 && sum < sums[at-1]; at-- {
				f.closeBy[at], sums[at] = f.closeBy[at-1], sums[at-1]
			}
			f.closeBy[at], sums[at] = g, sum
		}
	}
}

// stopAtCopies looks for three rows that are not outside, and at distance 0 under every
// slope. Ties go to the earliest, so no row after them counts. Without this, columns of
// few values, or with a huge code that flattens the rest, would make most rows candidates.
func (f *filter) stopAtCopies() bool {
	const steepest, roundsToZero = gridSteps * gridSteps, 0.4 / resolution
	found := 0
	for i, voters := range f.voters {
		for word := voters &^ f.outside[i]; word != 0; word &= word - 1 {
			if row := 64*i + bits.TrailingZeros64(word); f.us[row]+steepest*f.vs[row] < roundsToZero {
				if found++; found == len(f.closeBy) {
					f.closeBy, f.rows = [3]gap{}, row+1
					return true
				}
			}
		}
	}
	return false
}

// squareGaps returns a column's rough squared gaps from a centre. The pairs share a few
// columns, so each keeps its latest.
func (f *filter) squareGaps(c *column, centre float64) []float32 {
	if c.centre == centre {
		return c.squares
	}
	if c.centre = centre; f.square != nil {
		f.square(&c.squares[0], &c.cells[0], len(c.cells)/8, centre)
		return c.squares
	}
	for row, x := range c.cells {
		c.squares[row] = float32((x - centre) * (x - centre))
	}
	return c.squares
}

// candidates returns the gaps of some voters, among them the three nearest under
// every slope from least to greatest. They are valid until the next call.
func (f *filter) candidates(least, greatest float64) []gap {
	if f.voterCount <= f.filterAbove {
		clear(f.outside)
		return f.measure()
	}
	// The margins outweigh float32's rounding, and keep every row whose key could tie.
	const margin = 1e-3
	var w window
	for end, slope := range [2]float64{least - margin*math.Abs(least), greatest + margin*math.Abs(greatest)} {
		// This is convex in the slope, so between the ends it stays within the window.
		distance := func(g *gap) float64 { return math.Abs(g.u+slope*g.v) + margin*(g.u+math.Abs(slope)*g.v) }
		radius := float32((max(distance(&f.closeBy[0]), distance(&f.closeBy[1]), distance(&f.closeBy[2])) + 2) * (1 / resolution))
		w[end] = windowEnd{float32(slope), -radius, radius}
	}
	f.mark(w)
	return f.measure()
}

// mark finds the rows outside a window.
func (f *filter) mark(w window) {
	if f.markOutside != nil {
		f.window = w // A local one would move to the heap.
		f.markOutside(&f.outside[0], &f.us[0], &f.vs[0], (f.rows+15)/16, &f.window[0].slope)
		return
	}
	clear(f.outside)
	for row := range f.rows {
		first, second := f.us[row]+w[0].slope*f.vs[row], f.us[row]+w[1].slope*f.vs[row]
		if first > w[0].ceiling && second > w[1].ceiling || first < w[0].floor && second < w[1].floor {
			f.outside[row/64] |= 1 << (row % 64)
		}
	}
}

// measure returns the exact gaps of the voters that are not outside.
func (f *filter) measure() []gap {
	gaps, count, x, y := f.gaps, 0, f.x, f.y
	xs, ys, tags := f.plane.xs.cells[:f.rows], f.plane.ys.cells[:f.rows], f.tags[:f.rows]
	for i, voters := range f.voters[:(f.rows+63)/64] {
		for word := voters &^ f.outside[i]; word != 0; word &= word - 1 {
			row := 64*i + bits.TrailingZeros64(word)
			if row >= len(xs) {
				break
			}
			dx, dy := xs[row]-x, ys[row]-y
			gaps[count] = gap{dx * dx * resolution, dy * dy * resolution, tags[row]}
			count++
		}
	}
	return gaps[:count]
}
