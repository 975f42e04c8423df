package tile

import (
	"math"

	"whichnorm/internal/search/term"
)

// A shortlist needs only three digits of a term.Power, so it has a quicker table than
// package term's. That serves p up to 4, and these kinds multiply it by g^4, g^8 and g^12.
const (
	power4 = term.Power + 1 + iota
	power8
	power12
	tangent // See Filter.Tangent.
)

// MaxP is the greatest finite exponent of a filter. Higher powers leave too
// little of float32's range.
const MaxP = 16

// ChunkColumns are summed at a time. That bounds the rounding error, and gives the
// moments at which a hopeless tile is abandoned.
const ChunkColumns = 64

const (
	// allowance is the share of a cell that is taken off its gaps for powers below 1 and
	// from tables. Two cells one step apart may stand for nearly equal numbers, and
	// a small power would make much of the step.
	allowance = 0x1p-22
	// leastGap is the highest floor that a path puts under such gaps. The tables send it to 0.
	leastGap = 0x1p-47
	// rootError covers the processors' approximate reciprocal square roots.
	rootError = 4e-4
)

// A Filter estimates Σ|a-b|^p, or the largest gap for infinite p.
type Filter struct {
	P       float64
	term    term.Kind
	columns int
	cubic   cubic
	weights []float64 // Of each column's term. Nil stands for ones.
	excess  float64   // The greatest ratio of an estimate to its exact sum over the cells.
}

// NewFilter returns the filter for an exponent in (0, MaxP] or +Inf.
func NewFilter(p float64, columns int) *Filter {
	f := &Filter{P: p, term: term.Of(p), columns: columns}
	additions := min(columns, ChunkColumns) + columns/ChunkColumns
	f.excess = 1 + 1.01*term.Roundoff*(float64(additions)+8*MaxP)
	switch {
	case f.term == term.Root:
		f.excess *= 1 + rootError
	case f.term != term.Power:
	case p > 0 && p <= MaxP:
		f.term = term.Power + term.Kind(math.Ceil(p/4)-1)
		f.cubic = fitCubic(f.tabledPower())
		// Small powers lie close together, so they cannot afford the margin of large ones.
		f.excess = (1 + 1.01*term.Roundoff*(float64(additions)+8*p+4)) * f.cubic.excess
	default:
		panic("tile: no filter for this exponent")
	}
	return f
}

// Weighted returns a filter of a term.Power that multiplies each column's term by a
// weight of at most 1. It is fused with no other.
func (f Filter) Weighted(weights []float64) *Filter {
	f.weights = weights
	f.excess *= 1 + 1.01*term.Roundoff*float64(f.columns) // Each column may be a chunk.
	return &f
}

func (f *Filter) weight(column int) float64 {
	if f.weights == nil {
		return 1
	}
	return f.weights[column]
}

// tabledPower returns the part of the exponent that the tables supply.
func (f *Filter) tabledPower() float64 { return f.P - 4*float64(f.term-term.Power) }

func (f *Filter) hasAllowance() bool { return f.term == term.Root || f.term >= term.Power }

// MaxEstimate returns a value that no estimate exceeds for a pair whose true sum is at
// most sum. length is the Euclidean length of either row of the pair.
func (f *Filter) MaxEstimate(sum, length float64) Value {
	columns := float64(f.columns)
	switch {
	case f.term == term.Root:
		sum += columns * math.Sqrt(leastGap)
	case f.term == tangent:
		sum = f.greatestTangents(sum)
	case !f.hasAllowance():
		// Rounding to float32 moves both rows, and from p = 1 the triangle inequality holds.
		sum = f.raise(f.root(sum) + displacement(length, columns))
	}
	return RoundUp(sum*f.excess + columns*0x1p-126)
}

// displacement bounds how far rounding moves a row and its neighbour, apart from
// a part in proportion to their distance.
func displacement(length, columns float64) float64 {
	return 2.1*term.Roundoff*length*math.Sqrt(columns) + columns*0x1p-147
}

// Separation returns a ratio such that two estimates of at least least that differ
// by more stand for sums that differ by more than a millionth. It is +Inf where
// the filter bounds its sums from one side only.
func (f *Filter) Separation(least Value, length float64) float32 {
	estimate := float64(least.Float())
	if f.hasAllowance() || estimate < 0x1p-100 {
		return float32(math.Inf(1))
	}
	// A sum is bounded by its estimate in the same way, and the ratio falls as they grow.
	ratio := float64(f.MaxEstimate(estimate, length).Float()) / estimate
	return float32(ratio * ratio * (1 + 2e-6))
}

func (f *Filter) root(sum float64) float64 {
	switch f.term {
	case term.Two:
		return math.Sqrt(sum)
	case term.Four:
		return math.Sqrt(math.Sqrt(sum))
	case term.Ten:
		return math.Exp(math.Log(sum) / 10)
	}
	return sum
}

func (f *Filter) raise(g float64) float64 {
	square := g * g
	switch f.term {
	case term.Two:
		return square
	case term.Four:
		return square * square
	case term.Ten:
		return square * square * square * square * square
	}
	return g
}

// RoundUp returns a value above x, or Infinite.
func RoundUp(x float64) Value {
	if !(x < math.MaxFloat32) {
		return Infinite
	}
	return valueOf(float32(x)) + 1
}

// ExactOn reports whether estimates have no error at all where every cell is a
// whole multiple of one power of two, and no gap exceeds span of these.
func (f *Filter) ExactOn(span float64) bool {
	switch f.term {
	case term.Max:
		return span < 1<<24
	case term.One, term.Two:
		return f.raise(span)*float64(f.columns) < 1<<24
	}
	return false
}

// Cost returns about how many cycles one column of a tile takes.
func (f *Filter) Cost() float64 {
	return [...]float64{term.Root: 26, term.One: 13, term.Two: 8, term.Four: 16, term.Ten: 32, term.Max: 13, term.Power: 58, power4: 80, power8: 88, power12: 96, tangent: 20}[f.term]
}
