package reduce

import (
	"math"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
)

// Rounding puts 0.3 just below the edge of 0.1 to 0.7 in three.
func TestAValueOnAnEdgeGoesUp(t *testing.T) {
	x := matrix.FromRows([][]float64{{0.1}, {0.3}, {0.3}, {0.7}})
	rounds, err := paretoPrune(t.Context(), x, dataset.NewLabel("", []string{"a", "b", "b", "a"}), 3, 1)
	if err != nil {
		t.Fatal(err)
	}
	// Every interval is pure, so its information is 1/2 for one class and 0 for the other.
	for _, interval := range rounds[0].Intervals.Items {
		if want := math.Sqrt(0.125); math.Abs(interval.Value-want) > 1e-12 || rounds[0].Intervals.Kept != 3 {
			t.Errorf("%+v, want %v", interval, want)
		}
	}
}
