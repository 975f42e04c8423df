package tile

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/search/term"
)

// Tangent returns a filter that sums max(0, 1 + p ln g) in place of g^p. That is the
// power's tangent in ln g at g = 1, so it is never greater, and for a small p it orders
// pairs in nearly the same way. It takes a third of the time, because the bits of a float,
// read as an integer, are its logarithm or up to 0.09 of an octave less.
//
// p must be at least 0.01, so that the sums of a chunk fit in int32.
func (f Filter) Tangent() *Filter {
	f.term = tangent
	f.excess = 1 + 1.01*term.Roundoff*float64(f.columns+16)
	return &f
}

// greatestTangents bounds the sum of the tangents by that of the powers. Where their
// mean exceeds 1, Jensen's inequality takes back most of what the tangent loses.
func (f *Filter) greatestTangents(powers float64) float64 {
	weight := float64(f.columns)
	if f.weights != nil {
		weight = floats.Sum(f.weights)
	}
	// The margin covers the rounding of a gap, which moves its logarithm by a fixed amount.
	margin := 4 * term.Roundoff * weight
	if powers <= weight {
		return powers + margin
	}
	return weight*(1+math.Log(powers/weight)) + margin
}

// tangentConstants turn the logarithms of a chunk's gaps into their tangents. The first
// two hold integers.
type tangentConstants struct {
	leastLog vector // Where the tangent is 0. Lesser logarithms are raised to it.
	leastSum vector // That for every column.
	slope    vector
}

func newTangentConstants(p, weight float64, columns int) tangentConstants {
	const octave = 1 << 23 / ChunkColumns // The kernels drop so many bits of each logarithm.
	least := int32(math.Ceil((127 - math.Log2E/p) * octave))
	whole := func(n int32) vector { return term.Splat(math.Float32frombits(uint32(n))) }
	return tangentConstants{whole(least), whole(least * int32(columns)), term.Splat(float32(weight * p * math.Ln2 / octave))}
}
