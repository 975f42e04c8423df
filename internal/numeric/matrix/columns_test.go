package matrix

import (
	"math"
	"slices"
	"testing"
)

func TestVaryingColumnsSkipsMissingCells(t *testing.T) {
	nan := math.NaN()
	m := FromRows([][]float64{{1, nan, nan, 0, 5}, {1, 2, nan, nan, nan}, {1, 3, nan, 0, 6}})
	if got := m.VaryingColumns(); !slices.Equal(got, []int{1, 4}) {
		t.Errorf("got columns %v, want [1 4]", got)
	}
}

func TestBoundsReadOnlyTheGivenRows(t *testing.T) {
	low, high := FromRows([][]float64{{9, -9}, {1, 4}, {3, 2}, {2, 3}, {-9, 9}}).Bounds(1, 4)
	if !slices.Equal(low, []float64{1, 2}) || !slices.Equal(high, []float64{3, 4}) {
		t.Errorf("got %v to %v, want [1 2] to [3 4]", low, high)
	}
}
