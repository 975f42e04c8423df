package bootstrap

import (
	"math"
	"slices"

	"whichnorm/internal/eval/score"
)

// tail is the probability beyond each end of a 95% interval.
const tail = 0.025

// Interval returns the 95% interval of a rate from 0 to 1: the percentiles of its
// resampled values, each moved away from the estimate by the widening factor.
//
// A rate that is too extreme by luck also has too small a spread. So the end that
// faces 1/2 moves on by as much as the centre of Wilson's interval would.
//
// Resamples cannot show what the sample lacks: with no errors, every one scores 1.
// But one time in forty, u units miss a share 1 - 0.025^(1/u) of the population
// altogether. So the interval reaches at least as far as that share, all wrong or
// all right, would move the rate. At 0 and 1 this is the Clopper-Pearson bound.
func Interval(estimate float64, resampled []float64, widening float64, units int) (low, high float64) {
	rank := int(math.Ceil(tail * float64(len(resampled))))
	low = estimate - float64(widening*(estimate-extreme(resampled, rank, 1)))
	high = estimate + float64(widening*(extreme(resampled, rank, -1)-estimate))
	if square := float64((high - low) * (high - low) / 4); square > 0 {
		pull := (0.5 - estimate) * square / (float64(estimate*(1-estimate)) + square)
		low, high = low+min(0, pull), high+max(0, pull)
	}
	seen := math.Pow(tail, 1/float64(units))
	return max(0, min(low, estimate*seen)), min(1, max(high, 1-float64((1-estimate)*seen)))
}

// unseenInClass returns how far a mean over classes would fall or rise if the share
// of one class that its units may have missed were all wrong or all right. A small
// class can hide far more than the whole sample does.
func unseenInClass(measure score.Measure, margins score.Margins, units []int) (down, up float64) {
	for class, m := range margins {
		rate, _ := measure.OfClass(m)
		if m.Rows == 0 {
			continue
		}
		unseen := 1 - math.Pow(tail, 1/float64(units[class]))
		change := func(right float64) float64 {
			moved, _ := measure.OfClass(score.Margin{Rows: m.Rows, Right: m.Right + right, Chosen: m.Chosen + right})
			return (moved - rate) / float64(len(margins))
		}
		down, up = max(down, -change(-unseen*m.Right)), max(up, change(unseen*(m.Rows-m.Right)))
	}
	return down, up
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
