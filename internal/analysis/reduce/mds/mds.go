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

	"whichnorm/internal/numeric/eigen/leading"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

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
	Bend        int // m*, or 0 if it would take every eigenvalue of a very large matrix.
	Fit         Fit
	// Log10Unit is 0 unless s is so large or small that its squares leave the range
	// of a float64. The map is then of s / 10^Log10Unit.
	Log10Unit float64
}

// ScreeLength is the least number of eigenvalues that are looked for.
const ScreeLength = 20

// The limits. Classical scaling of Euclidean rows is PCA, and has none.
const (
	MaxRows          = 15_000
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
		return fmt.Errorf("a map needs more rows than dimensions, and has %d for %d; ask for fewer dimensions", n, o.Dims)
	case n > MaxRows:
		return fmt.Errorf("MDS holds every pair of rows, and %d rows are past its limit of %d; %s", n, MaxRows, instead)
	case o.Kind == NonMetric && n > MaxNonMetricRows:
		return fmt.Errorf("non-metric MDS ranks every pair of rows, and %d rows are past its limit of %d; use the method mds, or a sample of the rows", n, MaxNonMetricRows)
	case o.Kind != Classical && float64(n)*float64(n)/2*float64(o.Steps)*cost > maxWork, o.Dims > 250 && n > MaxNonMetricRows:
		return fmt.Errorf("MDS of %d rows in %d dimensions cannot finish; ask for fewer dimensions or steps, or %s", n, o.Dims, instead)
	}
	return nil
}

// Memory returns about how many bytes a map of n objects takes, or 0 if Check refuses it.
func (o Options) Memory(n int) int64 {
	if o.Check(n) != nil {
		return 0
	}
	perPair := int64(24) // Its dissimilarity, and two cells of the matrix of inner products.
	if o.Kind == NonMetric {
		perPair += 32 // Its rank, level and disparity, and the sorting.
	}
	return perPair * int64(n) * int64(n) / 2
}

// OfRows maps rows under a distance.
func OfRows(ctx context.Context, rows *matrix.Dense, distance metric.Distance, o Options) (*Map, error) {
	if o.Kind == Classical && distance == metric.Norm(2) && o.Dims < rows.Rows {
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
	m, sample := &Map{Points: points, Eigenvalues: eigenvalues, Bend: Bend(eigenvalues)}, spreadSample(points)
	if s.N > leading.MaxForAll && mayBendLater(eigenvalues, o.Dims) {
		m.Bend = 0
	}
	m.Fit = measure(ctx, s.among(sample), matrix.SelectRows(points, sample))
	m.Fit.MeanSquare = MeanSquare(ctx, s, points)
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
