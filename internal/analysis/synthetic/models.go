package synthetic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/mds"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

// A Cloud is standard normal points in the first Dimension of Space dimensions,
// with normal noise on every coordinate (model 1) or every distance (model 2).
type Cloud struct {
	Model                    int
	Points, Dimension, Space int
	Noise                    float64 // Its standard deviation.
}

// Draw returns the cloud's dissimilarities. One that noise makes negative is 0.
func (c Cloud) Draw(ctx context.Context, random *rand.Rand) (*mds.Pairs, error) {
	points := matrix.New(c.Points, c.Space)
	for i := range points.Data {
		if i%c.Space < c.Dimension {
			points.Data[i] = random.NormFloat64()
		}
		if c.Model == 1 {
			points.Data[i] += c.Noise * random.NormFloat64()
		}
	}
	s, err := mds.PairsOfRows(ctx, points, metric.Norm(2))
	if err != nil || c.Model == 1 {
		return s, err
	}
	noise := c.Noise * math.Exp2(-s.Log2Unit)
	for i := range s.N {
		for j, cell := range s.Row(i) {
			s.Row(i)[j] = max(0, cell+noise*random.NormFloat64())
		}
	}
	return s, nil
}

// Curves holds two readings of α(m), for m = 0, 1, ....
type Curves struct {
	Eigenvalues []float64 // The sum of the classical eigenvalues after the first m, over n-1.
	Stress      []float64 // The least mean of (s - d)² in m dimensions.
	Bend        int       // m*
}

// stressSteps brings the stress near enough to its least to fix the curve's bend.
const stressSteps = 30

// Measure returns the curves of a draw, up to m = Space < Points.
func (c Cloud) Measure(ctx context.Context, s *mds.Pairs) (Curves, error) {
	start, eigenvalues, err := mds.Torgerson(ctx, s, c.Space)
	if err != nil {
		return Curves{}, err
	}
	curves, squareUnit := Curves{Bend: mds.Bend(eigenvalues)}, math.Exp2(2*s.Log2Unit)
	for m := 0; m <= c.Space; m++ {
		points := matrix.SelectColumns(start, indices.Below[int](m))
		if m > 0 {
			if points, err = mds.Smacof(ctx, s, points, stressSteps); err != nil {
				return Curves{}, err
			}
		}
		curves.Eigenvalues = append(curves.Eigenvalues, floats.Sum(eigenvalues[min(m, len(eigenvalues)):])*squareUnit/float64(s.N-1))
		curves.Stress = append(curves.Stress, mds.MeanSquare(ctx, s, points)*squareUnit)
	}
	return curves, nil
}

// Bends returns α(m+1) - 2α(m) + α(m-1) for m = 1, 2, ....
func Bends(alpha []float64) []float64 {
	bends := make([]float64, len(alpha)-2)
	for i := range bends {
		bends[i] = alpha[i+2] - 2*alpha[i+1] + alpha[i]
	}
	return bends
}

// A Parabola is y = 1 + 2x + 3x² plus standard normal noise, at even points of [-1, 1].
type Parabola struct {
	basis reduce.PolynomialBasis
	curve []float64
}

// NewParabola takes the number of points.
func NewParabola(n int) Parabola {
	p := Parabola{curve: floats.Span(make([]float64, n), -1, 1)}
	p.basis = reduce.NewPolynomialBasis(p.curve)
	for i, x := range p.curve {
		p.curve[i] = 1 + 2*x + 3*x*x
	}
	return p
}

// Draw estimates the degree from one draw of the noise.
func (p Parabola) Draw(random *rand.Rand) reduce.Estimate {
	y := slices.Clone(p.curve)
	for i := range y {
		y[i] += random.NormFloat64()
	}
	return p.basis.Fit(y)
}
