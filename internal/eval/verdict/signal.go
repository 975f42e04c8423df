package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/random"
)

// signalDependence is dependence for signals, to which a pair of mutual neighbours adds twice.
const signalDependence = 1.7

// signalP returns the p-value of the strongest signal among the candidates. Luck is the
// strongest that they show once each batch has a random sign, so candidates that behave
// alike count as little more than one.
func signalP(candidates []Evidence, seed uint64) float64 {
	const draws = 1000
	var strongest float64
	for _, e := range candidates {
		strongest = max(strongest, floats.Sum(e.Signals)/math.Sqrt(signalDependence))
	}
	source, signs, reached := random.New(seed, "signal"), make([]float64, len(candidates[0].Signals)), 0.0
	for range draws {
		for b := range signs {
			signs[b] = float64(2*source.IntN(2) - 1)
		}
		if slices.ContainsFunc(candidates, func(e Evidence) bool { return floats.Dot(signs, e.Signals) >= strongest-1e-9 }) {
			reached++
		}
	}
	return max(reached/draws, math.Erfc(strongest/math.Sqrt2)/2)
}
