package bootstrap

import (
	"math"
	"slices"
)

// tail is the probability beyond each end of a 95% interval.
const tail = 0.025

// Interval returns the 95% interval of a rate from 0 to 1: the percentiles of its
// resampled values, each moved away from the estimate by the widening factor.
//
// Resamples cannot show what the sample lacks: with no errors, every one scores 1.
// But one time in forty, u units miss a share 1 - 0.025^(1/u) of the population
// altogether. So the interval reaches at least as far as that share, all wrong or
// all right, would move the rate. At 0 and 1 this is the Clopper-Pearson bound.
func Interval(estimate float64, resampled []float64, widening float64, units int) (low, high float64) {
	rank := int(math.Ceil(tail * float64(len(resampled))))
	low = estimate - float64(widening*(estimate-extreme(resampled, rank, 1)))
	high = estimate + float64(widening*(extreme(resampled, rank, -1)-estimate))
	seen := math.Pow(tail, 1/float64(units))
	return max(0, min(low, estimate*seen)), min(1, max(high, 1-float64((1-estimate)*seen)))
}

// extreme returns the rank-th smallest value for sign 1, and the rank-th largest
// for sign -1. It is several times quicker than sorting them all.
func extreme(values []float64, rank int, sign float64) float64 {
	least := slices.Repeat([]float64{math.Inf(1)}, rank)
	for _, v := range values {
		if v *= sign; v < least[rank-1] {
			i := rank - 1
			for ; i > 0 && v < least[i-1]; i-- {
				least[i] = least[i-1]
			}
			least[i] = v
		}
	}
	return least[rank-1] * sign
}
