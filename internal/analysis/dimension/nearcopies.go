package dimension

import (
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
)

// NearCopies returns, in rising order, all but one of each set of rows that lie far
// nearer to each other than to any other row, as repeated measurements do. The
// neighbour estimators would see only the noise between them. There are none unless
// such sets are much commoner than chance makes them.
func NearCopies(lists *knn.Lists, distances *matrix.Dense) []int {
	if distances.Cols < Depth {
		return nil
	}
	// The outer neighbours give a rough dimension D that near copies leave alone. By
	// chance, a distance is then g times the one before in about one row of g^D.
	growth := make([]float64, distances.Rows)
	for i := range growth {
		growth[i] = logRatio(distances.At(i, Depth-1), distances.At(i, Depth/2-1))
	}
	inverseDimension := min(1, matrix.Median(growth)/math.Ln2)
	gap := max(10, math.Pow(200, inverseDimension))

	othersInSet := make([]int, distances.Rows)
	var widths []float64
	for i := range othersInSet {
		r, others := distances.Row(i), Depth-1
		for others > 0 && r[others] <= gap*r[others-1] {
			others--
		}
		if othersInSet[i] = others; others > 0 {
			widths = append(widths, r[others-1])
		}
	}
	if len(widths) <= 4+distances.Rows/50 {
		return nil
	}

	// Those sets show the size of the noise, and so the sets that have another row close by.
	noise := 2.5 * matrix.Median(widths)
	var copies []int
	var set []int32
	for i, others := range othersInSet {
		r := distances.Row(i)
		for others < Depth-1 && r[others] < min(noise, r[Depth-1]/5) {
			others++
		}
		// The row nearest to the rest of the table stays, so that the order of rows plays no part.
		set = lists.Nearest(set[:0], i, others)
		if slices.ContainsFunc(set, func(other int32) bool {
			theirs := distances.At(int(other), Depth-1)
			return theirs < r[Depth-1] || theirs == r[Depth-1] && int(other) < i
		}) {
			copies = append(copies, i)
		}
	}
	if distances.Rows-len(copies) <= Depth {
		return nil
	}
	return copies
}
