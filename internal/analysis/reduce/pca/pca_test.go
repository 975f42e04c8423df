package pca

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/matrix"
)

// planted returns rows of the given rank around 1, plus noise.
func planted(rows, columns, rank int, noise float64) *matrix.Dense {
	random := rand.New(rand.NewPCG(1, 2))
	x, axes := matrix.New(rows, columns), matrix.New(rank, columns)
	for i := range axes.Data {
		axes.Data[i] = random.NormFloat64()
	}
	for i := range rows {
		for j := range columns {
			x.Row(i)[j] = 1 + noise*random.NormFloat64()
		}
		for k := range rank {
			floats.AddScaled(x.Row(i), random.NormFloat64(), axes.Row(k))
		}
	}
	return x
}

func scoresOf(t *testing.T, x *matrix.Dense, dims int) (*Model, *matrix.Dense) {
	t.Helper()
	m, err := Fit(t.Context(), x, dims)
	if err != nil {
		t.Fatal(err)
	}
	scores, _ := m.Apply(t.Context(), x)
	return m, scores
}

func TestFitMatchesTheSVD(t *testing.T) {
	for _, shape := range [][2]int{{40, 7}, {50, 21}, {7, 40}, {12, 12}, {5, 3}} {
		x := planted(shape[0], shape[1], 2, 0.5)
		var oracle stat.PC
		oracle.PrincipalComponents(mat.NewDense(x.Rows, x.Cols, x.Data), nil)
		var axes mat.Dense
		oracle.VectorsTo(&axes)
		m, scores := scoresOf(t, x, 100)
		if want := oracle.VarsTo(nil)[:min(x.Rows-1, x.Cols)]; !floats.EqualApprox(m.Variances, want, 1e-10) || math.Abs(floats.Sum(m.Shares)-1) > 1e-10 {
			t.Fatalf("%v: variances %v, want %v", shape, m.Variances, want)
		}
		for k, variance := range m.Variances {
			axis := mat.Col(nil, k, &axes)
			floats.Scale(Sign(axis), axis)
			mean, got := stat.MeanVariance(scores.Column(k), nil)
			if !floats.EqualApprox([]float64{mean, got}, []float64{0, variance}, 1e-10) || !floats.EqualApprox(m.Axes.Row(k), axis, 1e-8) {
				t.Errorf("%v: component %d differs", shape, k)
			}
		}
	}
}

func TestOffsetsAndUnitsChangeNothing(t *testing.T) {
	for _, x := range []*matrix.Dense{planted(30, 6, 3, 0), planted(30, 20, 3, 0), planted(6, 30, 3, 0)} {
		_, want := scoresOf(t, x, 5)
		for _, change := range [][2]float64{{0, 1e200}, {0, 1e-200}, {1e6, 1}} {
			moved := &matrix.Dense{Rows: x.Rows, Cols: x.Cols, Data: slices.Clone(x.Data)}
			floats.AddConst(change[0], moved.Data)
			floats.Scale(change[1], moved.Data)
			_, got := scoresOf(t, moved, 5)
			if floats.Scale(1/change[1], got.Data); got.Cols != 3 || !floats.EqualApprox(got.Data, want.Data, 1e-8) {
				t.Errorf("%v gives %d components, and %v for %v", change, got.Cols, got.Row(0), want.Row(0))
			}
		}
	}
	if _, err := Fit(t.Context(), matrix.FromRows([][]float64{{0.1, 3}, {0.1, 3}, {0.1, 3}}), 1); !errors.Is(err, ErrConstant) {
		t.Errorf("equal rows: %v", err)
	}
}

// Asking for few components of a large table takes the iterative paths.
func TestFewComponentsMatchTheFirstOfAll(t *testing.T) {
	for _, x := range []*matrix.Dense{planted(600, 700, 3, 3), planted(950, 900, 3, 0.1), planted(900, 950, 3, 0.1)} {
		few, got := scoresOf(t, x, 3)
		_, all := scoresOf(t, x, 0)
		if want := matrix.SelectColumns(all, []int{0, 1, 2}); len(few.Variances) != 3 || !floats.EqualApprox(got.Data, want.Data, 1e-6) {
			t.Errorf("%d x %d: %d variances, and %v for %v", x.Rows, x.Cols, len(few.Variances), got.Row(0), want.Row(0))
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, shape := range [][2]int{{178, 13}, {100_000, 100}, {200, 20_000}, {2000, 5000}} {
		x := planted(shape[0], shape[1], 10, 1)
		b.Run(fmt.Sprint(shape), func(b *testing.B) {
			for b.Loop() {
				m, _ := Fit(b.Context(), x, 10)
				m.Apply(b.Context(), x)
			}
		})
	}
}
