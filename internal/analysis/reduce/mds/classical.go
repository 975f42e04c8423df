package mds

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/numeric/eigen/leading"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/parallel"
)

// Torgerson returns the classical solution in the pairs' unit, and its positive
// eigenvalues. An axis without one is all zeros.
func Torgerson(ctx context.Context, s *Pairs, dims int) (points *matrix.Dense, eigenvalues []float64, err error) {
	inner := matrix.New(s.N, s.N)
	parallel.Ranges(ctx, s.N, 64, func(from, to int) {
		for j := range to {
			for i := max(from, j+1); i < to; i++ {
				cell := s.Row(i)[j]
				inner.Data[i*s.N+j], inner.Data[j*s.N+i] = -cell*cell/2, -cell*cell/2
			}
		}
	})
	pca.DoubleCentre(inner)
	wanted := dims
	if s.N > leading.Small {
		wanted = max(dims, ScreeLength)
	}
	pairs, err := leading.Of(ctx, inner, wanted)
	if err == nil && len(pairs.Values) < s.N && s.N <= leading.MaxForAll && mayBendLater(pairs.Values, dims) {
		pairs, err = leading.WithAllValues(ctx, inner, dims)
	}
	if err != nil {
		return nil, nil, err
	}
	eigenvalues = slices.DeleteFunc(slices.Clone(pairs.Values), func(value float64) bool { return value <= 1e-12*pairs.Values[0] })
	points = matrix.New(s.N, dims)
	for k, value := range eigenvalues[:min(dims, len(eigenvalues))] {
		setAxis(points, k, pairs.Vectors.Row(k), math.Sqrt(value))
	}
	return points, eigenvalues, nil
}

// setAxis fills column k with a multiple of a vector, its largest entry positive.
func setAxis(points *matrix.Dense, k int, vector []float64, length float64) {
	length *= pca.Sign(vector)
	for i, x := range vector {
		points.Row(i)[k] = x * length
	}
}

// principalMap is the classical solution for Euclidean rows, found without their pairs.
func principalMap(ctx context.Context, rows *matrix.Dense, dims int) (*Map, error) {
	model, err := pca.Fit(ctx, rows, max(dims, ScreeLength))
	if err != nil {
		return nil, err
	}
	scores, err := model.Apply(ctx, rows)
	if err != nil {
		return nil, err
	}
	m := &Map{Points: matrix.New(rows.Rows, dims), Bend: Bend(model.Shares)}
	if side := min(rows.Rows, rows.Cols); side > leading.Small && mayBendLater(model.Shares, dims) {
		if m.Bend = 0; side <= leading.MaxForAll {
			all, err := pca.Fit(ctx, rows, 0)
			if err != nil {
				return nil, err
			}
			m.Bend = Bend(all.Shares)
		}
	}
	for k := range min(dims, scores.Cols) {
		setAxis(m.Points, k, scores.Column(k), 1)
	}
	sample := spreadSample(m.Points)
	s, err := PairsOfRows(ctx, matrix.SelectRows(rows, sample), metric.Norm(2))
	if err != nil {
		return nil, err
	}
	perUnit := math.Exp2(-s.Log2Unit)
	floats.Scale(perUnit, m.Points.Data)
	first := floats.Norm(m.Points.Column(0), 2)
	for _, share := range model.Shares {
		m.Eigenvalues = append(m.Eigenvalues, first*first*share/model.Shares[0])
	}
	m.Fit = measure(ctx, s, matrix.SelectRows(m.Points, sample))
	m.rescale(s.Log2Unit)
	return m, nil
}

// Bend returns m*, the m ≥ 1 with the largest α(m+1) - 2α(m) + α(m-1), where α(m)
// is the sum of the eigenvalues after the first m. That is the largest drop from
// one eigenvalue to the next, or from the last to 0.
func Bend(eigenvalues []float64) int {
	eigenvalues = append(slices.Clip(eigenvalues), 0)
	bend, largest := 1, 0.0
	for m := 1; m < len(eigenvalues); m++ {
		if drop := eigenvalues[m-1] - eigenvalues[m]; drop > largest+1e-9*eigenvalues[0] {
			bend, largest = m, drop
		}
	}
	return bend
}

// mayBendLater reports whether only the first eigenvalues were found, and the others
// could hold the bend. No later drop is larger than that from the last found to 0.
func mayBendLater(eigenvalues []float64, dims int) bool {
	return len(eigenvalues) == max(dims, ScreeLength) && Bend(eigenvalues) == len(eigenvalues)
}
