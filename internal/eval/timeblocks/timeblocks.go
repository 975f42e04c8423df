// Package timeblocks keeps rows that are near in time from voting for each other.
// Readings drift, so a row's nearest neighbour is often the reading just before it,
// which has its class. Leave-one-out then scores far above what later rows would get.
// The cure is blocked cross-validation: consecutive spans of time become groups.
//
// Times are in any unit, and NaN where unknown. No result depends on the order of rows.
package timeblocks

import (
	"cmp"
	"context"
	"math"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
)

// Choose cuts the rows into 20 blocks, or into 10 or 5 while rows still find their
// neighbours just across a border more often than chance. More blocks give narrower
// intervals, and fewer than 5 are too few to resample. It returns nil where Cut does.
func Choose(ctx context.Context, features *matrix.Dense, label dataset.Label, groups dataset.Groups, times []float64) (dataset.Groups, error) {
	for _, count := range []int{20, 10} {
		blocks := Cut(times, groups, count)
		if blocks == nil {
			continue
		}
		if left, err := MeasureDrift(ctx, features, label, blocks, times); err != nil || left.Share <= Chance {
			return blocks, err
		}
	}
	return Cut(times, groups, 5), nil
}

// Cut returns up to count blocks of consecutive times and equal size, numbered from 0.
// Equal times share a block, and rows without a time have one of their own.
//
// Each of the given groups, which may be empty, goes whole to the block of its middle
// time. If that would move a quarter of the rows past the next block, or leave only one
// block, Cut returns nil.
func Cut(times []float64, groups dataset.Groups, count int) dataset.Groups {
	blocks := cut(times, count)
	if len(groups) > 0 {
		own := blocks
		blocks = cut(middleTimes(times, groups), count)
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

func cut(times []float64, count int) dataset.Groups {
	order := byTime(times)
	blocks, block, part := make(dataset.Groups, len(times)), int32(-1), -2
	for from, to := 0, 0; from < len(order); from = to {
		time := times[order[from]]
		for to < len(order) && cmp.Compare(times[order[to]], time) == 0 {
			to++
		}
		next := count * (from + to - 1) / (2 * len(order))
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
