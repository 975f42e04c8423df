package split

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// MeanSD returns the mean and the n-1 standard deviation of two or more values.
func MeanSD(values []float64) (mean, sd float64) {
	for _, x := range values {
		mean += x
	}
	mean /= float64(len(values))
	for _, x := range values {
		sd += float64((x - mean) * (x - mean))
	}
	return mean, math.Sqrt(sd / float64(len(values)-1))
}

// A Difference compares two methods' accuracies on the same splits.
type Difference struct {
	Mean, Low, High float64 // The first less the second, and its 95% interval.
	PValue          float64 // Two-sided.
	Wins, Losses    int     // Splits on which the first is ahead, and behind.
}

// Compare is the corrected resampled t-test of Nadeau and Bengio (2003), on two or
// more splits. Splits share rows, so the variance of the mean is taken as
// s²(1/splits + testPerTrain). A plain t-test would find any gap significant,
// given enough splits.
func Compare(first, second []float64, testPerTrain float64) Difference {
	var d Difference
	gaps := make([]float64, len(first))
	for i := range gaps {
		if gaps[i] = first[i] - second[i]; gaps[i] > 0 {
			d.Wins++
		} else if gaps[i] < 0 {
			d.Losses++
		}
	}
	mean, sd := MeanSD(gaps)
	freedom, variance := float64(len(gaps)-1), sd*sd*(1/float64(len(gaps))+testPerTrain)
	// Student's t exceeds ±t with probability I(freedom/(freedom+t²); freedom/2, 1/2).
	reach := math.Sqrt(variance * freedom * (1/mathext.InvRegIncBeta(freedom/2, 0.5, 0.05) - 1))
	d.Mean, d.Low, d.High, d.PValue = mean, max(mean-reach, -1), min(mean+reach, 1), 1
	if mean != 0 {
		d.PValue = mathext.RegIncBeta(freedom/2, 0.5, freedom/(freedom+mean*mean/variance))
	}
	return d
}
