package matrix

import (
	"context"
	"math"
)

// LooksLikeDissimilarities reports whether m is square and symmetric, with a diagonal of
// zeros and no negative cell. Cells may be NaN, as where one triangle is left empty.
func LooksLikeDissimilarities(m *Dense) bool {
	if m.Rows != m.Cols || m.Rows < 3 || m.Sparse != nil {
		return false
	}
	m = m.Wide(context.Background())
	const rounding = 1e-6
	largest := 0.0
	for _, x := range m.Data {
		if x > largest {
			largest = x
		}
	}
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			if x < -rounding*largest || i == j && x > rounding*largest || math.Abs(x-m.At(j, i)) > rounding*largest {
				return false
			}
		}
	}
	return largest > 0
}
