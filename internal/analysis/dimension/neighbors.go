package dimension

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
)

// The estimators here take a matrix whose rows hold r₁, r₂, ...: the Euclidean
// distances from each of a table's distinct rows to its nearest others.

// Depth is the greatest number of neighbours that an estimator reads.
const Depth = 20

// logRatio returns ln(far/near), and 0 for distances that tie.
func logRatio(far, near float64) float64 {
	if far <= near*(1+slack) {
		return 0
	}
	return math.Log(far / near)
}

// TwoNN is Facco's estimator. The x = ln(r₂/r₁) follow an exponential law whose
// rate is the dimension, so it fits -ln(1 - i/n) to the sorted x through the origin,
// leaving out the largest tenth.
func TwoNN(distances *matrix.Dense) (float64, error) {
	if distances.Cols < 2 {
		return tooFewRows(2, distances)
	}
	n := distances.Rows
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = logRatio(distances.At(i, 1), distances.At(i, 0))
	}
	slices.Sort(xs)
	var products, squares float64
	for i, x := range xs[:9*n/10] {
		products -= x * math.Log1p(-float64(i+1)/float64(n))
		squares += x * x
	}
	if squares == 0 {
		return undefinedf("nearly every row's two nearest rows are equally far, as on a grid")
	}
	return positive(products / squares)
}

// MLE is Levina and Bickel's estimator, pooled over rows: one over the mean of
// ln(r₂₀/rⱼ) for j = 1 to 19.
func MLE(distances *matrix.Dense) (float64, error) {
	if distances.Cols < Depth {
		return tooFewRows(Depth, distances)
	}
	sum := 0.0
	for i := range distances.Rows {
		r := distances.Row(i)
		for _, near := range r[:Depth-1] {
			sum += logRatio(r[Depth-1], near)
		}
	}
	if sum == 0 {
		return undefinedf("every row's %d nearest rows are equally far", Depth)
	}
	return positive(float64(distances.Rows*(Depth-1)) / sum)
}

// positive refuses what a distance that underflowed to 0 makes of an estimate.
func positive(estimate float64) (float64, error) {
	if estimate > 0 {
		return estimate, nil
	}
	return undefinedf("some rows differ by too little to measure")
}

// CorrInt is Grassberger and Procaccia's correlation dimension, ln(C(b)/C(a)) /
// ln(b/a), where a and b are the medians of r₁₀ and r₂₀ and C(r) counts the pairs
// of rows nearer than r.
func CorrInt(ctx context.Context, rows *matrix.Dense, lists *knn.Lists, distances *matrix.Dense) (float64, error) {
	if distances.Cols < Depth {
		return tooFewRows(Depth, distances)
	}
	a, b := matrix.Median(distances.Column(Depth/2-1)), matrix.Median(distances.Column(Depth-1))
	if logRatio(b, a) == 0 {
		return undefinedf("the 10th and 20th nearest rows are equally far, as with few different values")
	}
	pairs, err := countNearPairs(ctx, rows, lists, distances, []float64{a * (1 - slack), b * (1 - slack)})
	if err != nil {
		return 0, err
	}
	if pairs[0] == 0 || pairs[1] == pairs[0] {
		return undefinedf("too many distances tie to count pairs by them, as with few different values")
	}
	return math.Log(float64(pairs[1])/float64(pairs[0])) / logRatio(b, a), nil
}

// countNearPairs is knn.CountPairs for rising radii, on a quarter of the pairs. A row
// whose list reaches past them already holds all its pairs, so only those between
// two crowded rows need a search.
func countNearPairs(ctx context.Context, rows *matrix.Dense, lists *knn.Lists, distances *matrix.Dense, radii []float64) ([]int64, error) {
	isCrowded := make([]bool, rows.Rows)
	var crowded, nearest []int32
	for i := range isCrowded {
		if isCrowded[i] = distances.At(i, Depth-1) < radii[len(radii)-1]; isCrowded[i] {
			crowded = append(crowded, int32(i))
		}
	}
	pairs, err := knn.CountPairs(ctx, matrix.SelectRows(rows, crowded), radii)
	if err != nil {
		return nil, err
	}
	for i := range isCrowded {
		if isCrowded[i] {
			continue
		}
		nearest = lists.Nearest(nearest[:0], i, Depth)
		for rank, other := range nearest {
			for r, radius := range radii {
				if distances.At(i, rank) < radius && (isCrowded[other] || int(other) > i) {
					pairs[r]++
				}
			}
		}
	}
	return pairs, nil
}
