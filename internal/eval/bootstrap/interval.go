package bootstrap

import (
	"maps"
	"math"
	"slices"
)

// tail is the probability beyond each end of a 95% interval.
const tail = 0.025

// Losses lists rows by the share of each that was classified wrongly.
type Losses map[float64][][]int32

// Interval returns the 95% interval of an accuracy: the percentiles of its resampled
// values, each moved away from it by the widening factor, and then as RateInterval moves
// them. Only the rows that were missed cost time.
func (r *Resamples) Interval(accuracy float64, losses Losses, widening float64) (low, high float64) {
	counts, resampled := make([]int, Draws), make([]float64, Draws)
	for _, share := range slices.Sorted(maps.Keys(losses)) {
		r.set(losses[share]...).countRows(counts, r.blocks[:])
		for draw, count := range counts {
			resampled[draw] += float64(share * float64(count))
		}
	}
	for draw, size := range r.sizes {
		resampled[draw] = (float64(size) - resampled[draw]) / float64(size)
	}
	rank := int(math.Ceil(tail * Draws))
	low = accuracy - float64(widening*(accuracy-extreme(resampled, rank, 1)))
	high = accuracy + float64(widening*(extreme(resampled, rank, -1)-accuracy))
	return RateInterval(accuracy, low, high, r.units.Count)
}

// RateInterval corrects the ends of an interval for a rate from 0 to 1.
//
// A rate that is too extreme by luck also has too small a spread. So the end that
// faces 1/2 moves on by as much as the centre of Wilson's interval would.
//
// A sample cannot show what it lacks: with no errors, every resample scores 1. So the
// interval reaches at least as far as the share beyond Seen, all wrong or all right, would move
// the rate. At 0 and 1 this is the Clopper-Pearson bound.
func RateInterval(rate, low, high float64, units int) (float64, float64) {
	if square := float64((high - low) * (high - low) / 4); square > 0 {
		pull := (0.5 - rate) * square / (float64(rate*(1-rate)) + square)
		low, high = low+min(0, pull), high+max(0, pull)
	}
	seen := Seen(units)
	return max(0, min(low, rate*seen)), min(1, max(high, 1-float64((1-rate)*seen)))
}

// Seen returns the share of a population that so many units cover, at the least: one time
// in forty they miss the rest altogether.
func Seen(units int) float64 { return math.Pow(tail, 1/float64(units)) }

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
