package sieve

import "math"

// A Gauge turns distances into limits on the sums of a grid.
type Gauge struct {
	squared bool    // The sums are halved squares, and not Manhattan distances.
	scale   float64 // Steps for each unit of distance.
	halves  float64 // How much a sum can lack because its squares were halved.
	// How far rounding can move a distance, in steps, and how far it is at all likely to.
	worstError, likelyError float64
	// Of two pairs, the one with the lesser sum may need up to so many times the limit's distance.
	disorder float64
}

// Gauge returns the gauge of the l_p distance, for Euclidean or for Manhattan sums.
func (g *Grid) Gauge(p float64, squared bool) Gauge {
	columns := float64(g.columns)
	gauge, own := Gauge{worstError: columns, likelyError: min(columns, 2*math.Sqrt(columns))}, 1.0
	if squared {
		gauge, own = Gauge{squared: true, halves: float64(len(g.chunks)), worstError: math.Sqrt(columns), likelyError: min(math.Sqrt(columns), 2)}, 2
	}
	// One norm exceeds another by at most this much, where all gaps are equal.
	gauge.scale, gauge.disorder = g.scale*math.Pow(columns, max(0, 1/own-1/p)), Disorder(p, own, g.columns)
	return gauge
}

// Disorder returns the widest ratio of two pairs' distances under one norm, where they are equal under another.
func Disorder(p, other float64, columns int) float64 {
	return math.Pow(float64(columns), math.Abs(1/other-1/p))
}

// Limit returns a sum that no pair within a distance exceeds.
func (g *Gauge) Limit(distance float64) int32 { return g.limit(distance * g.scale) }

func (g *Gauge) limit(steps float64) int32 {
	const margin = 1 + 1e-6 // For the float64 arithmetic here, in the distance and in the rows.
	sum := (steps + g.worstError) * margin
	if g.squared {
		sum *= sum / 2
	}
	if sum >= math.MaxInt32 {
		return math.MaxInt32
	}
	return int32(sum)
}

// LikelyLimit guesses the Limit for the distance of a pair with a given sum. It is too
// low only if much of the pair was clamped, or its roundings all went one way.
func (g *Gauge) LikelyLimit(sum int32) int32 {
	const clamping = 1.003
	steps := float64(sum)
	if g.squared {
		steps = math.Sqrt(2 * (steps + g.halves))
	}
	return g.limit((steps*clamping + g.likelyError) * g.disorder)
}
