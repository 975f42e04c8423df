package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/eval/bootstrap"
)

// An entry is a candidate with its score, and that score's error in each resample.
type entry struct {
	Candidate
	score float64
	noise []float64 // Its mean is 0.
}

func newEntry(candidate Candidate, score float64, resampled []float64) entry {
	var total float64
	for _, x := range resampled {
		total += x
	}
	floats.AddConst(-total/float64(len(resampled)), resampled)
	return entry{candidate, score, resampled}
}

// variance returns the resampled variance of e less other.
func (e entry) variance(other entry) float64 {
	var squares float64
	for draw, x := range e.noise {
		d := x - other.noise[draw]
		squares += float64(d * d)
	}
	return squares / bootstrap.Draws
}

// luckiest returns, sorted, the greatest studentised gain over the baseline that
// any entry has in each resample by luck alone.
func luckiest(tried []entry, baseline entry) []float64 {
	greatest := make([]float64, bootstrap.Draws)
	for _, e := range tried {
		spread := math.Sqrt(e.variance(baseline))
		if rounded(spread) == 0 {
			continue
		}
		for draw, x := range e.noise {
			if luck := (x - baseline.noise[draw]) / spread; luck > greatest[draw] {
				greatest[draw] = luck
			}
		}
	}
	slices.Sort(greatest)
	return greatest
}

// maximumTest holds the best entry's studentised gain against the luckiest ones.
//
// A few units that happen to agree show no spread, and must prove nothing. So the
// variance gets one more unit of disagreement, and is taken about a gain of 0 as in
// Wilson's interval; and luck is never less than that of one normal variable.
func maximumTest(best, baseline entry, tried []entry, widening, units float64) Test {
	luck, variance := luckiest(tried, baseline), best.variance(baseline)+1/(units*units)
	test := Test{Baseline: baseline.score, Gain: rounded(best.score - baseline.score), GainLow: -baseline.score, P: 1}
	if test.Gain > 0 {
		statistic := test.Gain / math.Sqrt(variance+test.Gain*test.Gain/units) / widening
		below, _ := slices.BinarySearch(luck, statistic)
		test.P = max(float64(1+len(luck)-below)/float64(1+len(luck)), math.Erfc(statistic/math.Sqrt2)/2)
	}
	// The bound is the least true gain that the same test would not reject.
	critical := widening * max(luck[len(luck)-int(Level*float64(1+len(luck)))], math.Sqrt2*math.Erfcinv(2*Level))
	if room := 1 - critical*critical/units; room > 0 {
		test.GainLow = max(test.GainLow, test.Gain-float64(critical*math.Sqrt(variance/room)))
	}
	return test
}

// corrected estimates the true score of whichever entry wins. Where noise z is
// distributed as the scores' own error, score + az and score - z/a are
// uncorrelated. So the winner by the first is scored fairly by the second.
func corrected(tried []entry) float64 {
	const (
		a        = 0.5 // Smaller keeps closer to the real choice, but gives a noisier estimate.
		widening = 1.1 // The usual factor for differences, where a test needs a safe one.
	)
	leading, fair := slices.Repeat([]float64{math.Inf(-1)}, bootstrap.Draws), make([]float64, bootstrap.Draws)
	for _, e := range tried {
		for draw, x := range e.noise {
			z := float64(widening * x)
			if chosenBy := e.score + float64(a*z); chosenBy > leading[draw] {
				leading[draw], fair[draw] = chosenBy, e.score-z/a
			}
		}
	}
	var total float64
	for _, x := range fair {
		total += x
	}
	return total / bootstrap.Draws
}
