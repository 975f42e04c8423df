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

// A plane is the training rows on a pair of columns, padded to a multiple of 16.
type plane struct{ xs, ys []float64 }

func newPlane(train split.Rows, pair Pair) plane {
	padding := make([]float64, -train.Rows&15)
	return plane{append(train.Column(pair.I), padding...), append(train.Column(pair.J), padding...)}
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
		us: make([]float32, 64*words), vs: make([]float32, 64*words), gaps: make([]gap, train.Rows),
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
	f.plane, f.x, f.y = p, x, y
	if f.voterCount <= f.filterAbove {
		return
	}
	f.squareGaps(f.us, p.xs, x)
	f.squareGaps(f.vs, p.ys, y)
	// Among z-scores, the first circle usually holds three rows.
	var circle []gap
	for radius := 32 / float32(f.voterCount); len(circle) < 3; radius *= 4 {
		circle = f.within(window{{1, -radius, radius}, {1, -radius, radius}})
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

func (f *filter) squareGaps(squares []float32, column []float64, centre float64) {
	if f.square != nil {
		f.square(&squares[0], &column[0], len(column)/8, centre)
		return
	}
	for row, x := range column {
		squares[row] = float32((x - centre) * (x - centre))
	}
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
	return f.within(w)
}

// within returns the gaps of the voters in a window.
func (f *filter) within(w window) []gap {
	if f.markOutside != nil {
		f.window = w // A local one would move to the heap.
		f.markOutside(&f.outside[0], &f.us[0], &f.vs[0], len(f.plane.xs)/16, &f.window[0].slope)
		return f.measure()
	}
	clear(f.outside)
	for row := range f.tags {
		first, second := f.us[row]+w[0].slope*f.vs[row], f.us[row]+w[1].slope*f.vs[row]
		if first > w[0].ceiling && second > w[1].ceiling || first < w[0].floor && second < w[1].floor {
			f.outside[row/64] |= 1 << (row % 64)
		}
	}
	return f.measure()
}

// measure returns the exact gaps of the voters that are not outside.
func (f *filter) measure() []gap {
	gaps, count, x, y := f.gaps, 0, f.x, f.y
	xs, ys, tags := f.plane.xs[:len(f.tags)], f.plane.ys[:len(f.tags)], f.tags
	for i, voters := range f.voters {
		for word := voters &^ f.outside[i]; word != 0; word &= word - 1 {
			row := 64*i + bits.TrailingZeros64(word)
			dx, dy := xs[row]-x, ys[row]-y
			gaps[count] = gap{dx * dx * resolution, dy * dy * resolution, tags[row]}
			count++
		}
	}
	return gaps[:count]
}
