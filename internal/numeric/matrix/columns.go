package matrix

import (
	"math"
	"slices"
)

// VaryingColumns returns the columns that hold two different numbers. It skips missing (NaN) cells.
func (m *Dense) VaryingColumns() (varying []int) {
	for j := range m.Cols {
		first := math.NaN()
		for i := range m.Rows {
			if x := m.At(i, j); math.IsNaN(first) {
				first = x
			} else if x != first && !math.IsNaN(x) {
				varying = append(varying, j)
				break
			}
		}
	}
	return varying
}

// Bounds returns each column's least and greatest cell over rows from to to-1.
func (m *Dense) Bounds(from, to int) (low, high []float64) {
	low, high = slices.Clone(m.Row(from)), slices.Clone(m.Row(from))
	for i := from + 1; i < to; i++ {
		for j, x := range m.Row(i) {
			if x < low[j] {
				low[j] = x
			} else if x > high[j] {
				high[j] = x
			}
		}
	}
	return low, high
}
