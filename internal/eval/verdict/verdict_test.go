package verdict

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"whichnorm/internal/numeric/random"
)

// noisy returns evidence whose score has the given mean and a standard error of 0.02.
func noisy(r *rand.Rand, mean, signal float64) (e Evidence) {
	for range Batches {
		e.Scores = append(e.Scores, mean/Batches+0.02*r.NormFloat64()/math.Sqrt(Batches))
		e.Signals = append(e.Signals, signal/Batches+r.NormFloat64()/math.Sqrt(Batches))
	}
	return e
}

// Independent settings are the worst case, since real ones share much of their luck.
func TestLuckIsNoWinAndARealGainIs(t *testing.T) {
	const contests = 200
	level := Level + 2*math.Sqrt(Level*(1-Level)/contests) // With the count's own error.
	for _, tt := range []struct {
		name                    string
		gain, signal, low, high float64
	}{
		{"no gain", 0, 8, 0, level},
		{"no signal", 0.15, 0, 0, level},
		{"both", 0.15, 8, 0.9, 1},
	} {
		var wins, bias float64
		for seed := range uint64(contests) {
			r := random.New(seed, "test")
			candidates := []Evidence{noisy(r, 0.7+tt.gain, tt.signal)}
			for range 30 {
				candidates = append(candidates, noisy(r, 0.7, tt.signal))
			}
			v := Judge(candidates, noisy(r, 0.7, tt.signal), seed)
			if bias += (v.Corrected - 0.7 - tt.gain) / contests; v.Significant() {
				wins += 1.0 / contests
			}
		}
		// The best of 31 equal settings leads by 0.04.
		if wins < tt.low || wins > tt.high+1e-9 || math.Abs(bias) > 0.006 {
			t.Errorf("%s: %.3f of the contests are won, and the corrected score is off by %.4f", tt.name, wins, bias)
		}
	}
}

func TestEqualScoresGoByLossAndThenByOrder(t *testing.T) {
	of := func(score, loss float64) Evidence {
		return Evidence{Scores: []float64{score}, Losses: []float64{loss}}
	}
	if got, want := Rank([]Evidence{of(0.8, 0.3), of(0.8, 0.2), of(0.81, 0.9), of(0.8, 0.2)}), []int{2, 1, 3, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyAClearGapSetsAFamilyApartOrMakesItHopeless(t *testing.T) {
	r := random.New(1, "test")
	best, near, far := noisy(r, 0.8, 0), noisy(r, 0.79, 0), noisy(r, 0.55, 0)
	if _, tied := Tied([][]Evidence{{best}, {near, far}, {far}}, 1); !slices.Equal(tied, []bool{true, true, false}) {
		t.Errorf("tied with the best: %v", tied)
	}
	if Hopeless(near, best) || !Hopeless(far, best) {
		t.Errorf("hopeless: %t for a near rival, and %t for a far one", Hopeless(near, best), Hopeless(far, best))
	}
}
