package score

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/search/knn"
)

// A numberTally scores the predictions of a numeric target. It sums in the order of the rows.
type numberTally struct {
	truth, predicted []float64
	tiedRows         int
	Summary
	mean, spread float64 // Of the truth; the second is the root of its sum of squares.
}

func (t *numberTally) Add(row int, b knn.Ballot) {
	if t.predicted[row] = b.Votes[0].Weight / b.Total; b.Tied {
		t.tiedRows++
	}
}

func (t *numberTally) Finish() Summary {
	n := float64(len(t.truth))
	t.mean = floats.Sum(t.truth) / n
	t.spread = floats.Distance(t.truth, slices.Repeat([]float64{t.mean}, len(t.truth)), 2)
	missed := floats.Distance(t.truth, t.predicted, 2)
	t.Summary = Summary{N: len(t.truth), TiedRows: t.tiedRows, MAE: floats.Distance(t.truth, t.predicted, 1) / n, RMSE: missed / math.Sqrt(n)}
	if t.spread > 0 {
		t.R2 = 1 - (missed/t.spread)*(missed/t.spread)
	}
	return t.Summary
}

func (t *numberTally) influence(m Measure) []float64 {
	influence := make([]float64, len(t.truth))
	for row, y := range t.truth {
		if missed := math.Abs(y - t.predicted[row]); m == MAE {
			influence[row] = (missed - t.MAE) / float64(t.N)
		} else if t.spread > 0 {
			missed, varied := missed/t.spread, (y-t.mean)/t.spread
			influence[row] = float64((1-t.R2)*varied*varied) - float64(missed*missed)
		}
	}
	return influence
}

func (t *numberTally) signals() []float64 {
	signals, mean := make([]float64, len(t.truth)), floats.Sum(t.predicted)/float64(t.N)
	for row, y := range t.truth {
		if t.spread > 0 {
			signals[row] = (t.predicted[row] - mean) / t.spread * ((y - t.mean) / t.spread)
		}
	}
	return signals
}
