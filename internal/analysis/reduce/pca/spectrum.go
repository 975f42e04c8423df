package pca

import (
	"context"
	"math"

	"whichnorm/internal/numeric/eigen"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
)

// A Spectrum holds every eigenvalue of a table X, and finds components on demand. It
// serves callers who choose the number of components from the eigenvalues.
type Spectrum struct {
	// Squares holds the first min(rows, columns) eigenvalues of XᵀX, largest first:
	// n-1 times the components' variances. Those that only rounding makes are 0.
	Squares []float64
	table   table
	gram    *eigen.Decomposition
}

// NewSpectrum returns the spectrum of a table whose columns have mean 0.
func NewSpectrum(ctx context.Context, centred *matrix.Dense) (*Spectrum, error) {
	return table{ctx: ctx, x: centred}.spectrum()
}

func (t table) spectrum() (*Spectrum, error) {
	gram, err := t.gram()
	if err != nil {
		return nil, err
	}
	s := &Spectrum{Squares: make([]float64, gram.Rows), table: t}
	if s.gram, err = eigen.Decompose(t.ctx, gram); err != nil {
		return nil, err
	}
	noise := 0x1p-52 * (8 + math.Sqrt(float64(max(t.x.Rows, t.x.Cols))))
	for i, value := range s.gram.Values {
		if value > noise*s.gram.Values[0] {
			s.Squares[i] = value
		}
	}
	return s, nil
}

// Scores returns each row's coordinates on the first m components, with arbitrary signs.
func (s *Spectrum) Scores(ctx context.Context, m int) (*matrix.Dense, error) {
	vectors, err := s.gram.Vectors(ctx, m)
	if err != nil {
		return nil, err
	}
	if !s.table.wide() {
		return linalg.Product(ctx, linalg.Of(s.table.x), linalg.Of(vectors).T())
	}
	scores := matrix.New(s.table.x.Rows, m)
	for j, square := range s.Squares[:m] {
		length := math.Sqrt(square)
		for i, x := range vectors.Row(j) {
			scores.Data[i*m+j] = x * length
		}
	}
	return scores, nil
}
