package stats

import "math"

// CriticalDifference returns the gap between two mean ranks beyond which
// Nemenyi's test tells the methods apart: q sqrt(m(m+1) / 6N), for m methods on
// N tasks, where q is NemenyiQ.
func CriticalDifference(methods, tasks int, alpha float64) float64 {
	m := float64(methods)
	return NemenyiQ(methods, alpha) * math.Sqrt(m*(m+1)/(6*float64(tasks)))
}

// NemenyiQ returns the upper alpha quantile of the studentized range with
// infinite degrees of freedom, over sqrt(2). It panics unless there are at least
// two methods and alpha is in (0, 1).
func NemenyiQ(methods int, alpha float64) float64 {
	if methods < 2 || !(alpha > 0 && alpha < 1) {
		panic("stats: Nemenyi's test needs two methods and a level between 0 and 1")
	}
	m := float64(methods)
	// Bonferroni's bound puts the tail below m² exp(-q²/4).
	low, high := 0.0, 2*math.Sqrt(2*math.Log(m)-math.Log(alpha))
	for high-low > 1e-12*high {
		if middle := (low + high) / 2; rangeTail(m, middle) > alpha {
			low = middle
		} else {
			high = middle
		}
	}
	return high / math.Sqrt2
}

// rangeTail returns the chance that the range of m standard normal values exceeds
// q. It integrates, over their maximum z, the chance that another is below z-q.
// The integrand is smooth and dies out, so the trapezoid rule converges
// geometrically, and nothing cancels in the far tail.
func rangeTail(m, q float64) float64 {
	const step, reach = 1.0 / 16, 9
	sum := 0.0
	for z := q/2 - reach; z < q/2+reach; z += step {
		below := normalCDF(z)
		density := m * math.Exp((m-1)*math.Log(below)-z*z/2)
		sum -= density * math.Expm1((m-1)*math.Log1p(-min(1, normalCDF(z-q)/below)))
	}
	return sum * step / math.Sqrt(2*math.Pi)
}
