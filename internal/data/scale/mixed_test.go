package scale

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
)

func TestMixedAndRankKeepCategoriesApartFromMeasurements(t *testing.T) {
	// A measurement, a column of two values, a constant, and a one-hot pair.
	known := matrix.FromRows([][]float64{{1, 7, 3, 1, 0}, {2, 7, 3, 0, 1}, {2, 7, 3, 0, 1}, {11, 9, 3, 0, 1}})
	fresh, sd := matrix.FromRows([][]float64{{2, 9, 4, 1, 0}, {5, 7, 3, 0, 0}, {-40, 8, 3, 0, 1}}), math.Sqrt(22)
	for method, first := range map[Method][]float64{Mixed: {-2 / sd, 1 / sd, -44 / sd}, Rank: {0, 0.25 * rankSpread, -0.5 * rankSpread}} {
		want := []float64{first[0], 1.5, 0, 1, 0, first[1], 0, 0, 0, 0, first[2], 0.75, 0, 0, 1}
		if got := Fit(t.Context(), method, known, 1, 1, 1, 2).Apply(t.Context(), fresh); !floats.EqualApprox(got.Data, want, 1e-12) {
			t.Errorf("%s: got %v, want %v", method, got.Data, want)
		}
	}
}
