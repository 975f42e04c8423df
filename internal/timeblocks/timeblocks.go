// Package timeblocks keeps rows that are near in time from voting for each other.
// Readings drift, so a row's nearest neighbour is often the reading just before it,
// which has its class. Leave-one-out then scores far above what later rows would get.
// The cure is blocked cross-validation: consecutive spans of time become groups.
//
// Times are in any unit, and NaN where unknown. No result depends on the order of rows.
package timeblocks

import (
	"cmp"
	"math"
	"slices"

	"whichnorm/internal/dataset"
	"whichnorm/internal/indices"
)

// Count is the usual number of blocks. Fewer would leave too few to resample, and with
// more, more rows would have a neighbour just across a border.
const Count = 10

// Cut returns about Count blocks of consecutive times and equal size, numbered from 0.
// Equal times share a block, and rows without a time have one of their own.
//
// Each of the given groups, which may be empty, goes whole to the block of its middle
// time. If that would misplace a quarter of the rows, or leave only one block, Cut
// returns nil.
func Cut(times []float64, groups dataset.Groups) dataset.Groups {
	blocks := cut(times)
	if len(groups) > 0 {
		own := blocks
		blocks = cut(middleTimes(times, groups))
		misplaced := 0
		for row := range own {
			if max(own[row]-blocks[row], blocks[row]-own[row]) > 1 {
				misplaced++
			}
		}
		if 4*misplaced > len(times) {
			return nil
		}
	}
	if slices.Max(blocks) == 0 {
		return nil
	}
	return blocks
}

func cut(times []float64) dataset.Groups {
	order := byTime(times)
	blocks, block, part := make(dataset.Groups, len(times)), int32(-1), -2
	for from, to := 0, 0; from < len(order); from = to {
		time := times[order[from]]
		for to < len(order) && cmp.Compare(times[order[to]], time) == 0 {
			to++
		}
		next := Count * (from + to - 1) / (2 * len(order))
		if math.IsNaN(time) {
			next = -1
		}
		if next != part {
			block, part = block+1, next
		}
		for _, row := range order[from:to] {
			blocks[row] = block
		}
	}
	return blocks
}

// byTime sorts the rows, with those that have no time first.
func byTime(times []float64) []int32 {
	return indices.Sorted(len(times), func(a, b int32) int { return cmp.Compare(times[a], times[b]) })
}

// middleTimes gives each row the median time of its group.
func middleTimes(times []float64, groups dataset.Groups) []float64 {
	timesOf := make([][]float64, slices.Max(groups)+1)
	for _, row := range byTime(times) {
		if !math.IsNaN(times[row]) {
			timesOf[groups[row]] = append(timesOf[groups[row]], times[row])
		}
	}
	middles := slices.Clone(times)
	for row, group := range groups {
		if sorted := timesOf[group]; len(sorted) > 0 {
			middles[row] = sorted[len(sorted)/2]
		}
	}
	return middles
}
