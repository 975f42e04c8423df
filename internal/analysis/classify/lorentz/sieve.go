package lorentz

import (
	"math"
	"math/bits"

	"whichnorm/internal/eval/holdout"
	"whichnorm/internal/sys/cpu"
)

// Up to fewRows rows are quicker to label than to sift band by band. One pass for
// the whole Euclidean grid drops so many that it repays itself above veryFewRows.
const fewRows, veryFewRows = 80, 8

// A plane is the training rows on a pair of columns, padded to a multiple of 16.
type plane struct{ xs, ys []float64 }

func newPlane(train holdout.Rows, pair Pair) plane {
	padding := make([]float64, -train.Rows&15)
	return plane{append(train.Column(pair.I), padding...), append(train.Column(pair.J), padding...)}
}

// A window bounds Δx² + slope Δy² at two slopes. A row that is above both ceilings,
// or below both floors, is outside it at every slope between.
type window [2]windowEnd

type windowEnd struct{ slope, floor, ceiling float32 }

// A sieve finds the few rows that can be among a query's three nearest. Any three
// rows bound the third distance, and three that are close by bound it tightly.
type sieve struct {
	routines
	masks      masks
	tags       []uint64 // Of every training row.
	voters     []uint64 // A bit for each row.
	voterCount int
	siftAbove  int // Up to this many voters, at least 3, are all candidates.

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

// newSieve returns a sieve in which every row votes.
func newSieve(path cpu.Path, train holdout.Rows, siftAbove int) *sieve {
	masks, classBits := newMasks(train.Rows, train.Classes)
	words := (train.Rows + 63) / 64
	s := &sieve{
		routines: routinesOf[path], masks: masks, siftAbove: siftAbove,
		voters: make([]uint64, words), outside: make([]uint64, words),
		us: make([]float32, 64*words), vs: make([]float32, 64*words), gaps: make([]gap, train.Rows),
	}
	for row, class := range train.ClassOf {
		s.tags = append(s.tags, uint64(row)<<classBits|uint64(class))
	}
	s.admit(func(int) bool { return true })
	return s
}

// admit chooses the rows that vote.
func (s *sieve) admit(votes func(row int) bool) {
	clear(s.voters)
	s.voterCount = 0
	for row := range s.tags {
		if votes(row) {
			s.voters[row/64] |= 1 << (row % 64)
			s.voterCount++
		}
	}
}

// centre makes (x, y) the query.
func (s *sieve) centre(p plane, x, y float64) {
	s.plane, s.x, s.y = p, x, y
	if s.voterCount <= s.siftAbove {
		return
	}
	s.squareGaps(s.us, p.xs, x)
	s.squareGaps(s.vs, p.ys, y)
	// Among z-scores, the first circle usually holds three rows.
	var circle []gap
	for reach := 32 / float32(s.voterCount); len(circle) < 3; reach *= 4 {
		circle = s.within(window{{1, -reach, reach}, {1, -reach, reach}})
	}
	sums := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	for _, g := range circle {
		if sum := g.u + g.v; sum < sums[2] {
			at := 2
			for ; at > 0 && sum < sums[at-1]; at-- {
				s.closeBy[at], sums[at] = s.closeBy[at-1], sums[at-1]
			}
			s.closeBy[at], sums[at] = g, sum
		}
	}
}

func (s *sieve) squareGaps(squares []float32, column []float64, centre float64) {
	if s.square != nil {
		s.square(&squares[0], &column[0], len(column)/8, centre)
		return
	}
	for row, x := range column {
		squares[row] = float32((x - centre) * (x - centre))
	}
}

// candidates returns the gaps of some voters, among them the three nearest under
// every slope from least to greatest. They are valid until the next call.
func (s *sieve) candidates(least, greatest float64) []gap {
	if s.voterCount <= s.siftAbove {
		clear(s.outside)
		return s.measure()
	}
	// The margins outweigh float32's rounding, and keep every row whose key could tie.
	const margin = 1e-3
	var w window
	for end, slope := range [2]float64{least - margin*math.Abs(least), greatest + margin*math.Abs(greatest)} {
		// This is convex in the slope, so between the ends it stays within the window.
		distance := func(g *gap) float64 { return math.Abs(g.u+slope*g.v) + margin*(g.u+math.Abs(slope)*g.v) }
		reach := float32((max(distance(&s.closeBy[0]), distance(&s.closeBy[1]), distance(&s.closeBy[2])) + 2) * (1 / resolution))
		w[end] = windowEnd{float32(slope), -reach, reach}
	}
	return s.within(w)
}

// within returns the gaps of the voters in a window.
func (s *sieve) within(w window) []gap {
	if s.sift != nil {
		s.window = w // A local one would move to the heap.
		s.sift(&s.outside[0], &s.us[0], &s.vs[0], len(s.plane.xs)/16, &s.window[0].slope)
		return s.measure()
	}
	clear(s.outside)
	for row := range s.tags {
		first, second := s.us[row]+w[0].slope*s.vs[row], s.us[row]+w[1].slope*s.vs[row]
		if first > w[0].ceiling && second > w[1].ceiling || first < w[0].floor && second < w[1].floor {
			s.outside[row/64] |= 1 << (row % 64)
		}
	}
	return s.measure()
}

// measure returns the exact gaps of the voters that are not outside.
func (s *sieve) measure() []gap {
	gaps, count, x, y := s.gaps, 0, s.x, s.y
	xs, ys, tags := s.plane.xs[:len(s.tags)], s.plane.ys[:len(s.tags)], s.tags
	for i, voters := range s.voters {
		for word := voters &^ s.outside[i]; word != 0; word &= word - 1 {
			row := 64*i + bits.TrailingZeros64(word)
			dx, dy := xs[row]-x, ys[row]-y
			gaps[count] = gap{dx * dx * resolution, dy * dy * resolution, tags[row]}
			count++
		}
	}
	return gaps[:count]
}
