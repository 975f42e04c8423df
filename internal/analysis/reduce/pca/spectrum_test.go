package pca

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix/matrixtest"
)

func TestScoresKeepTheProductsOfRows(t *testing.T) {
	const rank = 5
	ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][2]int{{200, 60}, {60, 200}, {5, 5}} {
		x, _ := linalg.Product(ctx, linalg.Of(matrixtest.Normal(random, shape[0], rank)), linalg.Of(matrixtest.Normal(random, rank, shape[1])))
		s, err := NewSpectrum(ctx, x)
		if err != nil || s.Squares[rank-1] <= 0 || floats.Sum(s.Squares[rank:]) != 0 {
			t.Fatalf("%v: a table of rank %d has the spectrum %v, %v", shape, rank, s, err)
		}
		scores, _ := s.Scores(ctx, rank)
		got, _ := linalg.Gram(ctx, linalg.Of(scores).T())
		if want, _ := linalg.Gram(ctx, linalg.Of(x).T()); !floats.EqualApprox(got.Data, want.Data, 1e-10) {
			t.Errorf("%v: the scores are not the rows, rotated", shape)
		}
	}
}

// BenchmarkSpectrum is the job of NumPy's cov and eigvalsh, on a table of Gisette's shape.
func BenchmarkSpectrum(b *testing.B) {
	x := matrixtest.Normal(rand.New(rand.NewPCG(1, 2)), 7000, 5000)
	for b.Loop() {
		if _, err := NewSpectrum(b.Context(), x); err != nil {
			b.Fatal(err)
		}
	}
}
