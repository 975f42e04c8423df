package subset

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/matrix/matrixtest"
)

// plainR2 fits with an intercept by the SVD, which takes dependent columns.
func plainR2(x, y *matrix.Dense, columns []int) (r2 float64) {
	design := mat.NewDense(x.Rows, len(columns)+1, slices.Repeat([]float64{1}, x.Rows*(len(columns)+1)))
	for k, j := range columns {
		design.SetCol(k, x.Column(j))
	}
	var svd mat.SVD
	var slopes, fitted mat.Dense
	svd.Factorize(design, mat.SVDFull)
	svd.SolveTo(&slopes, mat.NewDense(y.Rows, y.Cols, y.Data), svd.Rank(1e-10))
	fitted.Mul(design, &slopes)
	for t := range y.Cols {
		r2 += stat.RSquaredFrom(mat.Col(nil, t, &fitted), y.Column(t), nil) / float64(y.Cols)
	}
	return r2
}

func TestSearchesMatchPlainFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		rows, columns := 6+random.IntN(20), 5+random.IntN(4)
		x, y, count := matrixtest.Normal(random, rows, columns), matrixtest.Normal(random, rows, 1+trial%3), 1+random.IntN(columns)
		rank := min(rows-1, columns)
		if trial%2 == 1 {
			for i := range rows {
				x.Row(i)[1], x.Row(i)[2] = 0.1, x.At(i, 0)-3*x.At(i, 4)
			}
			rank = min(rows-1, columns-2)
		}
		forward, _ := Forward(t.Context(), x, y, count)
		backward, _ := Backward(t.Context(), x, y, count)
		exhaustive, _ := Exhaustive(t.Context(), x, y, count)
		for _, s := range []*Selection{forward, backward, exhaustive} {
			if want := plainR2(x, y, s.Columns); len(s.Columns) != min(count, rank) || !(math.Abs(s.R2-want) < 1e-8) {
				t.Fatalf("trial %d: %+v, want %d columns with R² %v", trial, s, min(count, rank), want)
			}
		}
		noBetter := func(search string, r2 float64, rival []int) {
			if plainR2(x, y, rival) > r2+1e-8 {
				t.Fatalf("trial %d: %s missed %v", trial, search, rival)
			}
		}
		for _, rival := range combin.Combinations(columns, count) {
			noBetter("exhaustive", exhaustive.R2, rival)
		}
		for at, step := range forward.Path {
			for j := range columns {
				noBetter("forward", step.R2, append(slices.Clone(forward.Columns[:at]), j))
			}
		}
		kept := backward.Columns
		for _, step := range slices.Backward(backward.Path) {
			kept = append(kept, step.Column)
			for at := range kept {
				noBetter("backward", step.R2, slices.Delete(slices.Clone(kept), at, at+1))
			}
		}
	}
}

func TestWideTablesFindThePlantedColumns(t *testing.T) {
	x, y := matrixtest.Normal(rand.New(rand.NewPCG(3, 4)), 60, 500), matrix.New(60, 1)
	for i := range y.Data {
		y.Data[i] = 2*x.At(i, 400) - x.At(i, 7)
	}
	forward, _ := Forward(t.Context(), x, y, 2)
	backward, _ := Backward(t.Context(), x, y, 2)
	exhaustive, _ := Exhaustive(t.Context(), x, y, 2)
	for _, s := range []*Selection{forward, backward, exhaustive} {
		if !slices.Equal(slices.Sorted(slices.Values(s.Columns)), []int{7, 400}) || s.R2 < 1-1e-9 {
			t.Errorf("got %v with R² %v", s.Columns, s.R2)
		}
	}
	if _, err := Exhaustive(t.Context(), x, y, 10); err == nil || !strings.Contains(err.Error(), "10^20 ways") {
		t.Errorf("10 of 500 columns: %v", err)
	}
}

func TestBackwardOnAWideTableIgnoresTheOrderOfColumns(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 10 {
		x, y, order := matrixtest.Normal(random, 60, 400), matrixtest.Normal(random, 60, 1), random.Perm(400)
		plain, _ := Backward(t.Context(), x, y, 5)
		shuffled, _ := Backward(t.Context(), matrix.SelectColumns(x, order), y, 5)
		if math.Abs(plain.R2-shuffled.R2) > 1e-9 {
			t.Errorf("R² is %v, and %v after shuffling", plain.R2, shuffled.R2)
		}
	}
}

func BenchmarkExhaustive(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	x, y := matrixtest.Normal(random, 200, 30), matrixtest.Normal(random, 200, 1)
	for b.Loop() {
		Exhaustive(b.Context(), x, y, 8)
	}
}
