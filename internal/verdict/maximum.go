package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/bootstrap"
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

// spread returns the resampled standard deviation of e less other, had they
// disagreed on one more unit: settings that agree on a sample may yet differ.
func (e entry) spread(other entry, units float64) float64 {
	var squares float64
	for draw, x := range e.noise {
		d := x - other.noise[draw]
		squares += float64(d * d)
	}
	return math.Sqrt(squares/bootstrap.Draws + 1/(units*units))
}

// maximumTest compares the best entry's studentised gain with the greatest that
// any entry has by luck alone in each resample.
//
// The variance is taken about a gain of 0, as in Wilson's interval, which adds
// gain²/units. So a few units that happen to agree prove nothing.
func maximumTest(best, baseline entry, tried []entry, widening, units float64) Test {
	luckiest := make([]float64, bootstrap.Draws)
	for _, e := range tried {
		spread := e.spread(baseline, units)
		for draw, x := range e.noise {
			if luck := (x - baseline.noise[draw]) / spread; luck > luckiest[draw] {
				luckiest[draw] = luck
			}
		}
	}
	slices.Sort(luckiest)

	test := Test{Baseline: baseline.score, Gain: rounded(best.score - baseline.score), GainLow: -baseline.score, P: 1}
	spread := best.spread(baseline, units)
	if test.Gain > 0 {
		statistic := test.Gain / math.Sqrt(float64(spread*spread)+test.Gain*test.Gain/units) / widening
		below, _ := slices.BinarySearch(luckiest, statistic)
		test.P = float64(1+len(luckiest)-below) / float64(1+len(luckiest))
	}
	// The bound is the least true gain that the same test would not reject.
	critical := widening * luckiest[len(luckiest)-int(Level*float64(1+len(luckiest)))]
	if room := 1 - critical*critical/units; room > 0 {
		test.GainLow = max(test.GainLow, test.Gain-critical*spread/math.Sqrt(room))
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
