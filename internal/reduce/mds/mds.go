// Package mds draws objects as points whose distances d agree with the objects'
// dissimilarities s: classical, metric and non-metric multidimensional scaling.
package mds

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/eigen/leading"
	"whichnorm/internal/lp"
	"whichnorm/internal/matrix"
	"whichnorm/internal/parallel"
	"whichnorm/internal/reduce/pca"
)

// Kind is a kind of scaling.
type Kind int

// The kinds. The last two start from the first's solution.
const (
	Classical Kind = iota // The eigenvectors of the doubly centred -s²/2.
	Metric                // Lowers the sum of (s - d)².
	NonMetric             // Keeps only the order of s.
)

// Options says what map to draw.
type Options struct {
	Kind        Kind
	Dims, Steps int
}

// Map is a solution.
type Map struct {
	Points *matrix.Dense
	// Eigenvalues holds the classical solution's positive ones, largest first: all
	// of them for few objects, and otherwise at least the first ScreeLength.
	Eigenvalues []float64
	Bend        int // m*
	Fit         Fit
	// Log10Unit is 0 unless s is so large or small that its squares leave the range
	// of a float64. The map is then of s / 10^Log10Unit.
	Log10Unit float64
}

// ScreeLength is the least number of eigenvalues that are looked for.
const ScreeLength = 20

// The limits. Classical scaling of Euclidean rows is PCA, and has none.
const (
	MaxRows          = 15_000 // Each pair takes 24 bytes.
	MaxNonMetricRows = 5_000
	maxWork          = 1e12 // Pairs times steps times the cost of one.
)

// Check refuses a map of n objects that cannot be drawn, or would not finish.
func (o Options) Check(n int) error {
	const instead = "use a sample of the rows, or the method pca, which is classical MDS under l2 and takes any number"
	cost := float64(o.Dims + 4)
	if o.Kind == NonMetric {
		cost *= 10
	}
	switch {
	case o.Dims >= n:
		return fmt.Errorf("%d rows span at most %d dimensions; ask for no more", n, n-1)
	case n > MaxRows:
		return fmt.Errorf("MDS holds every pair of rows, and %d rows are past its limit of %d; %s", n, MaxRows, instead)
	case o.Kind == NonMetric && n > MaxNonMetricRows:
		return fmt.Errorf("non-metric MDS ranks every pair of rows, and %d rows are past its limit of %d; use the method mds, or a sample of the rows", n, MaxNonMetricRows)
	case o.Kind != Classical && float64(n)*float64(n)/2*float64(o.Steps)*cost > maxWork, o.Dims > 250 && n > MaxNonMetricRows:
		return fmt.Errorf("MDS of %d rows in %d dimensions cannot finish; ask for fewer dimensions or steps, or %s", n, o.Dims, instead)
	}
	return nil
}

// OfRows maps rows under a distance.
func OfRows(ctx context.Context, rows *matrix.Dense, distance lp.Distance, o Options) (*Map, error) {
	if o.Kind == Classical && distance == lp.Norm(2) && o.Dims < rows.Rows {
		return principalMap(ctx, rows, o.Dims)
	}
	if err := o.Check(rows.Rows); err != nil {
		return nil, err
	}
	s, err := PairsOfRows(ctx, rows, distance)
	if err != nil {
		return nil, err
	}
	return OfPairs(ctx, s, o)
}

// OfPairs maps objects with the given dissimilarities.
func OfPairs(ctx context.Context, s *Pairs, o Options) (*Map, error) {
	if err := o.Check(s.N); err != nil {
		return nil, err
	}
	if slices.Max(s.cells) == 0 {
		return nil, errors.New("every dissimilarity is 0, so there is nothing to map")
	}
	points, eigenvalues, err := Torgerson(ctx, s, o.Dims)
	if err == nil && o.Kind == Metric {
		points, err = Smacof(ctx, s, points, o.Steps)
	} else if err == nil && o.Kind == NonMetric {
		points, err = smacofOrdinal(ctx, s, points, o.Steps)
	}
	if err != nil {
		return nil, err
	}
	m, sample := &Map{Points: points, Eigenvalues: eigenvalues, Bend: Bend(eigenvalues, s.N)}, spreadSample(points)
	m.Fit = measure(s.among(sample), matrix.SelectRows(points, sample))
	m.Fit.MeanSquare = MeanSquare(s, points)
	m.rescale(s.Log2Unit)
	return m, nil
}

// rescale takes a map out of its pairs' unit, if the result stays in range.
func (m *Map) rescale(log2Unit float64) {
	if math.Abs(log2Unit) > 450 {
		m.Log10Unit = log2Unit * math.Log10(2)
		return
	}
	unit := math.Exp2(log2Unit)
	floats.Scale(unit, m.Points.Data)
	floats.Scale(unit*unit, m.Eigenvalues)
	m.Fit.MeanSquare *= unit * unit
}

// Torgerson returns the classical solution in the pairs' unit, and its positive
// eigenvalues. An axis without one is all zeros.
func Torgerson(ctx context.Context, s *Pairs, dims int) (points *matrix.Dense, eigenvalues []float64, err error) {
	inner := matrix.New(s.N, s.N)
	parallel.Ranges(s.N, 64, func(from, to int) {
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
	m := &Map{Points: matrix.New(rows.Rows, dims), Bend: Bend(model.Shares, min(rows.Rows, rows.Cols))}
	for k := range min(dims, scores.Cols) {
		setAxis(m.Points, k, scores.Column(k), 1)
	}
	sample := spreadSample(m.Points)
	s, err := PairsOfRows(ctx, matrix.SelectRows(rows, sample), lp.Norm(2))
	if err != nil {
		return nil, err
	}
	perUnit := math.Exp2(-s.Log2Unit)
	floats.Scale(perUnit, m.Points.Data)
	first := floats.Norm(m.Points.Column(0), 2)
	for _, share := range model.Shares {
		m.Eigenvalues = append(m.Eigenvalues, first*first*share/model.Shares[0])
	}
	m.Fit = measure(s, matrix.SelectRows(m.Points, sample))
	m.rescale(s.Log2Unit)
	return m, nil
}

// Bend returns m*, the m ≥ 1 with the largest α(m+1) - 2α(m) + α(m-1), where α(m)
// is the sum of the eigenvalues after the first m. That is the largest drop from
// one eigenvalue to the next. They are the positive ones of a matrix of that side.
func Bend(eigenvalues []float64, side int) int {
	if side <= leading.Small || len(eigenvalues) < ScreeLength { // The list is whole.
		eigenvalues = append(slices.Clone(eigenvalues), 0)
	}
	bend, largest := 1, 0.0
	for m := 1; m < len(eigenvalues); m++ {
		if drop := eigenvalues[m-1] - eigenvalues[m]; drop > largest+1e-9*eigenvalues[0] {
			bend, largest = m, drop
		}
	}
	return bend
}
