package dimension

import (
	"context"
	"math"

	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/numeric/matrix"
)

// SepD is the dimension of the sphere whose uniform points are as easy to separate
// by Fisher's discriminant as the table's rows. It whitens the pca-cn components,
// scales each row to length 1, and takes the share P of ordered pairs whose dot
// product reaches α, which is about 0.9 of the largest product. With
// w = -ln(1 - α²), it is W(w / (2π P² α² (1 - α²))) / w. Copies of a row count as pairs.
func SepD(ctx context.Context, components *pca.Spectrum) (float64, error) {
	scores, err := components.Scores(ctx, pca.ConditionNumber(components.Squares))
	if err != nil {
		return 0, err
	}
	points := toSphere(scores, components.Squares)
	top, pairs, err := countClosePairs(ctx, points)
	if err != nil {
		return 0, err
	}
	if top == 0 {
		return undefinedf("no two rows point the same way, as when there are too few rows for the columns")
	}
	alpha, n := float64(countedBin(top))/bins, float64(points.Rows)
	share, w := 2*float64(pairs)/(n*n), -math.Log1p(-alpha*alpha)
	return lambertW(w/(2*math.Pi*share*share*alpha*alpha*(1-alpha*alpha))) / w, nil
}

// toSphere whitens scores and scales each row to length 1, in place. A row at the
// centre has no direction, and is left out.
func toSphere(scores *matrix.Dense, squares []float64) *matrix.Dense {
	whitening := make([]float64, scores.Cols)
	for j := range whitening {
		whitening[j] = math.Sqrt(float64(scores.Rows-1) / squares[j])
	}
	kept := 0
	for i := range scores.Rows {
		row, square := scores.Row(i), 0.0
		for j := range row {
			row[j] *= whitening[j]
			square += row[j] * row[j]
		}
		if length := math.Sqrt(square); length > slack {
			for j, x := range row {
				scores.Row(kept)[j] = x / length
			}
			kept++
		}
	}
	return &matrix.Dense{Rows: kept, Cols: scores.Cols, Data: scores.Data[:kept*scores.Cols]}
}

// lambertW solves w e^w = x for x > 0, by Newton's method on w + ln w = ln x. From
// this start it has converged after five steps.
func lambertW(x float64) float64 {
	w := math.Log1p(x)
	for range 6 {
		w *= (1 + math.Log(x/w)) / (1 + w)
	}
	return w
}
