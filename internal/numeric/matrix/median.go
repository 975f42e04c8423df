package matrix

import (
	"math"
	"slices"
)

// Median returns the median of the cells that are not missing (NaN), or 0 if all
// are. It overwrites cells.
func Median(cells []float64) float64 {
	cells = slices.DeleteFunc(cells, math.IsNaN)
	if len(cells) == 0 {
		return 0
	}
	slices.Sort(cells)
	// Halving first cannot overflow, and adding 0 turns -0 into 0.
	return cells[(len(cells)-1)/2]/2 + cells[len(cells)/2]/2 + 0
}
