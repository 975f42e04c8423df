// Package gridsum adds numbers so that their order changes no bit of the sum.
package gridsum

import "math"

// A Sum rounds each term to a coarse grid and its remainder to a fine one, and on a
// grid addition is exact. For n terms the fine grid is about n² 2^-100 of the largest.
type Sum struct {
	Coarse, Fine           float64
	coarseShift, fineShift float64 // Adding and removing a shift rounds to its grid.
}

// New returns a sum for n terms, none beyond ±bound.
func New(n int, bound float64) Sum {
	shift := func(bound float64) float64 {
		_, exponent := math.Frexp(float64(n) * bound)
		return math.Ldexp(3, exponent)
	}
	coarse := shift(bound)
	return Sum{coarseShift: coarse, fineShift: shift(coarse * 0x1p-53)}
}

// Add takes one more term.
func (s *Sum) Add(x float64) {
	coarse := (x + s.coarseShift) - s.coarseShift
	s.Coarse += coarse
	s.Fine += ((x - coarse) + s.fineShift) - s.fineShift
}

// AddSquares takes the square of each value, sooner than Add would.
func (s *Sum) AddSquares(values []float64) {
	coarseShift, fineShift, coarseSum, fineSum := s.coarseShift, s.fineShift, s.Coarse, s.Fine
	for _, v := range values {
		x := float64(v * v)
		coarse := (x + coarseShift) - coarseShift
		coarseSum += coarse
		fineSum += ((x - coarse) + fineShift) - fineShift
	}
	s.Coarse, s.Fine = coarseSum, fineSum
}

// AddTimes takes a term n times, with the bits that n calls of Add give.
func (s *Sum) AddTimes(x float64, n int) {
	one := Sum{coarseShift: s.coarseShift, fineShift: s.fineShift}
	one.Add(x)
	s.Coarse, s.Fine = s.Coarse+one.Coarse*float64(n), s.Fine+one.Fine*float64(n)
}

// Merge takes the terms of a sum that came from an equal call of New.
func (s *Sum) Merge(part Sum) { s.Coarse, s.Fine = s.Coarse+part.Coarse, s.Fine+part.Fine }

// Total rounds the two parts to one number.
func (s Sum) Total() float64 { return s.Coarse + s.Fine }
