package concentration

import (
	"math"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

// L1Wins reports, for each number of leading columns in the rising dimensions,
// whether l1 has more contrast than l2. Here contrast is each row's own, (farthest
// - nearest) / nearest, averaged over rows (norms paper, equation 4). The rows are
// few, distinct and in the unit cube.
func L1Wins(m *matrix.Dense, dimensions []int) []bool {
	type extent struct{ nearest, farthest float64 }
	extents := make([][2]extent, m.Rows*len(dimensions)) // Under l1, and under l2 squared.
	for i := range extents {
		extents[i] = [2]extent{{math.Inf(1), 0}, {math.Inf(1), 0}}
	}
	for i := range m.Rows {
		for j := range i {
			a, b, column := m.Row(i), m.Row(j), 0
			var sum, squares float64
			for k, d := range dimensions {
				for ; column < d; column++ {
					gap := a[column] - b[column]
					sum, squares = sum+math.Abs(gap), squares+float64(gap*gap)
				}
				for _, row := range [...]int{i, j} {
					r := &extents[row*len(dimensions)+k]
					r[0] = extent{min(r[0].nearest, sum), max(r[0].farthest, sum)}
					r[1] = extent{min(r[1].nearest, squares), max(r[1].farthest, squares)}
				}
			}
		}
	}
	wins := make([]bool, len(dimensions))
	for k := range wins {
		var l1, l2 float64 // Sums of contrast + 1, which order as the means do.
		for row := range m.Rows {
			r := extents[row*len(dimensions)+k]
			l1, l2 = l1+r[0].farthest/r[0].nearest, l2+math.Sqrt(r[1].farthest/r[1].nearest)
		}
		wins[k] = l1 > l2*(1+metric.TieTolerance)
	}
	return wins
}
