package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
)

// mostDirections bounds the subspace in which linear maps are learned. Their cost grows
// with its square, and so does their room to overfit.
const mostDirections = 100

// principalBasis returns the directions of greatest variance, one in each column.
func principalBasis(ctx context.Context, x *matrix.Dense) (*matrix.Dense, error) {
	const enough = 600 // Rows, to find a subspace that need not be exact.
	spaced := make([]int, min(x.Rows, enough))
	for i := range spaced {
		spaced[i] = i * x.Rows / len(spaced)
	}
	x = centred(matrix.SelectRows(x, spaced))
	components, err := pca.NewSpectrum(ctx, x)
	if err != nil {
		return nil, err
	}
	count := 1
	for count < min(mostDirections, len(components.Squares)) && components.Squares[count] > 0 {
		count++
	}
	scores, err := components.Scores(ctx, count)
	if err != nil {
		return nil, err
	}
	basis, err := linalg.Product(ctx, linalg.Of(x).T(), linalg.Of(scores))
	for j := 0; err == nil && j < basis.Rows && components.Squares[0] > 0; j++ {
		floats.Div(basis.Row(j), components.Squares[:count])
	}
	return basis, err
}

func centred(x *matrix.Dense) *matrix.Dense {
	means, moved := make([]float64, x.Cols), matrix.New(x.Rows, x.Cols)
	for i := range x.Rows {
		floats.AddScaled(means, 1/float64(x.Rows), x.Row(i))
	}
	for i := range x.Rows {
		floats.SubTo(moved.Row(i), x.Row(i), means)
	}
	return moved
}

// inBasis fits a linear map to the rows' coordinates in a basis, and returns it as a map
// of the rows themselves. A nil basis stands for the features.
func inBasis(ctx context.Context, s sample, basis *matrix.Dense, fit func(sample) (*matrix.Dense, error)) (m *matrix.Dense, err error) {
	if basis == nil {
		return fit(s)
	}
	if s.Features, err = linalg.Product(ctx, linalg.Of(s.Features), linalg.Of(basis)); err != nil {
		return nil, err
	}
	s.Widths = nil
	if m, err = fit(s); m == nil {
		return nil, err
	}
	return linalg.Product(ctx, linalg.Of(basis), linalg.Of(m))
}

// matrixFreedom is how far a cell of the matrix is expected to move from the identity's,
// in units of the penalty. Without that pull the matrix overfits.
const matrixFreedom = 0.32

// matrixFit is the parametrisation x -> x W (I + matrixFreedom P), with W the start weights.
type matrixFit struct {
	ctx              context.Context // The optimiser reports its end, so products need not.
	weighted, buffer *matrix.Dense
	last             *matrix.Dense // The second factor, as last placed.
}

func fitMatrix(ctx context.Context, s sample, basis *matrix.Dense) (*matrix.Dense, error) {
	return inBasis(ctx, s, basis, func(s sample) (*matrix.Dense, error) {
		n, d, weights := s.Features.Rows, s.Features.Cols, s.startWeights(newBins(s.Features))
		f := &matrixFit{ctx, centred(s.Features), matrix.New(n, d), matrix.New(d, d)}
		for j, weight := range weights {
			weights[j] = math.Sqrt(weight) // The gaps are squared.
		}
		for i := range n {
			floats.Mul(f.weighted.Row(i), weights)
		}
		if _, _, err := optimise(ctx, s, newPoints(squared, n, d), d*d, f); err != nil {
			return nil, err
		}
		for j, weight := range weights {
			floats.Scale(weight, f.last.Row(j))
		}
		return f.last, nil
	})
}

func (f *matrixFit) place(p *points, parameters []float64, stretch float64) {
	floats.ScaleTo(f.last.Data, stretch*matrixFreedom, parameters)
	for j := range p.columns {
		f.last.Row(j)[j] += stretch
	}
	clear(f.buffer.Data)
	_ = linalg.AddProduct(f.ctx, linalg.Of(f.buffer), linalg.Of(f.weighted), linalg.Of(f.last))
	for i := range f.buffer.Rows {
		cells := p.row(i)
		for j, cell := range f.buffer.Row(i) {
			cells[j] = float32(cell)
		}
	}
}

func (f *matrixFit) chain(gradient []float64, p *points, stretch float64) {
	for i := range f.buffer.Rows {
		row := f.buffer.Row(i)
		for j, slope := range p.slopesOf(i)[:len(row)] {
			row[j] = stretch * matrixFreedom * float64(slope)
		}
	}
	clear(gradient)
	_ = linalg.AddProduct(f.ctx, linalg.Of(&matrix.Dense{Rows: p.columns, Cols: p.columns, Data: gradient}), linalg.Of(f.weighted).T(), linalg.Of(f.buffer))
}
