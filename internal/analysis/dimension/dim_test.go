package dimension

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/matrix/matrixtest"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func normal(seed uint64, rows, cols int) *matrix.Dense {
	return matrixtest.Normal(random.New(seed, "test"), rows, cols)
}

// drawTable gives normal cells, or rounded ones with many ties and copies.
func drawTable(t *rapid.T, maxRows, maxCols int) *matrix.Dense {
	m := normal(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(2, maxRows).Draw(t, "rows"), rapid.IntRange(1, maxCols).Draw(t, "columns"))
	if rapid.Bool().Draw(t, "rounded") {
		for i, x := range m.Data {
			m.Data[i] = math.Round(2 * x)
		}
	}
	return m
}

func distinct(m *matrix.Dense) *matrix.Dense {
	_, firsts := matrix.Distinct(context.Background(), m, nil)
	return matrix.SelectRows(m, firsts)
}

func nearest(rows *matrix.Dense) (*knn.Lists, *matrix.Dense) {
	problem := knn.Problem{Rows: rows}
	lists := must(knn.Search(context.Background(), problem, []metric.Distance{metric.Norm(2)}, Depth, knn.Options{}))[0]
	return lists, must(lists.Distances(context.Background(), problem, Depth))
}

func TestCounts(t *testing.T) {
	for _, tt := range []struct {
		name        string
		eigenvalues []float64
		columns     int
		want        [3]int
	}{
		{"equal but for rounding", []float64{1 + 1e-15, 1, 1 - 1e-15}, 3, [3]int{3, 0, 3}},
		{"one column", []float64{1}, 1, [3]int{1, 1, 1}},
		{"shares equal to the stick's", []float64{11, 5, 2}, 3, [3]int{1, 3, 3}},
		{"a late component above the stick", []float64{2.2, 0.7, 0.6, 0.5}, 4, [3]int{1, 1, 4}},
		{"exactly a tenth", []float64{3, 0.3, 0.29}, 3, [3]int{1, 1, 2}},
		{"zeros left out", []float64{60, 40}, 100, [3]int{2, 2, 2}},
	} {
		got := [3]int{pca.Kaiser(tt.eigenvalues, tt.columns), pca.BrokenStick(tt.eigenvalues, tt.columns), pca.ConditionNumber(tt.eigenvalues)}
		if got != tt.want {
			t.Errorf("%s: the counts are %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestStickSharesAreTheirSums(t *testing.T) {
	for _, pieces := range []int{1, 255, 256, 5000} {
		sum := 0.0
		for rank := pieces; rank > 0; rank-- {
			sum += 1 / float64(rank*pieces)
			if got := pca.StickShare(rank, pieces); math.Abs(got-sum) > 1e-10*sum {
				t.Fatalf("piece %d of %d is %v, want %v", rank, pieces, got, sum)
			}
		}
	}
}

func TestLambertW(t *testing.T) {
	for x := 1e-3; x < 1e40; x *= 1.7 {
		if w := lambertW(x); math.Abs(w*math.Exp(w)/x-1) > 1e-13 {
			t.Errorf("W(%v) = %v", x, w)
		}
	}
}

func TestClosePairsMatchAHistogramOfAllPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawTable(t, 900, 30)
		points := toSphere(m, slices.Repeat([]float64{1}, m.Cols))
		var histogram [bins]int64
		wantTop := 0
		for i := range points.Rows {
			for j := range i {
				bin := min(max(int(floats.Dot(points.Row(i), points.Row(j))*bins*(1+slack)), 0), lastBin)
				histogram[bin]++
				wantTop = max(wantTop, bin)
			}
		}
		var want int64
		for _, count := range histogram[max(1, countedBin(wantTop)):] {
			want += count
		}
		if top, pairs, err := countClosePairs(context.Background(), points); top != wantTop || pairs != want || err != nil {
			t.Fatalf("bin %d has %d pairs (%v), want bin %d and %d", top, pairs, err, wantTop, want)
		}
	})
}

func TestNearPairsMatchAllPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := distinct(drawTable(t, 300, 12))
		if rows.Rows <= Depth {
			t.Skip("too few rows")
		}
		lists, distances := nearest(rows)
		radii := []float64{matrix.Median(distances.Column(9)) * (1 - slack), matrix.Median(distances.Column(19)) * (1 - slack)}
		want := make([]int64, len(radii))
		for i := range rows.Rows {
			for j := range i {
				for r, radius := range radii {
					if floats.Distance(rows.Row(i), rows.Row(j), 2) < radius {
						want[r]++
					}
				}
			}
		}
		if got := must(countNearPairs(context.Background(), rows, lists, distances, radii)); !slices.Equal(got, want) {
			t.Fatalf("the counts are %v, want %v", got, want)
		}
	})
}

func TestBoxCountsMatchASetOfCoordinates(t *testing.T) {
	rows := distinct(Standardize(t.Context(), normal(1, 400, 2), scale.ZScore))
	spans := []float64{0, 0}
	origin := []float64{floats.Min(rows.Column(0)) - 0.1, floats.Min(rows.Column(1)) - 0.1}
	for j := range spans {
		spans[j] = floats.Max(rows.Column(j)) + 0.1 - origin[j]
	}
	side, full := (spans[0]+spans[1])/2, 0
	for i, got := range must(countBoxes(t.Context(), rows)) {
		boxes := make(map[[2]int]bool)
		for r := range rows.Rows {
			boxes[[2]int{int((rows.At(r, 0) - origin[0]) / side), int((rows.At(r, 1) - origin[1]) / side)}] = true
		}
		if got != math.Log(float64(len(boxes))) {
			t.Errorf("side %d has %v boxes, want %d", i, math.Exp(got), len(boxes))
		}
		if side *= 0.75; len(boxes) == rows.Rows {
			if full++; full == plateau {
				return
			}
		}
	}
	t.Error("the counts never reach the number of rows")
}

func TestDMEFindsTheExponentOfExactDistances(t *testing.T) {
	for _, q := range []float64{0.07, 1, 2.5, 900} {
		for _, unit := range []float64{1e-200, 1, 1e200} {
			distances := matrix.New(3, DMEOrders)
			for i := range distances.Data {
				distances.Data[i] = unit * float64(1+i/DMEOrders) * math.Pow(float64(1+i%DMEOrders), 1/q)
			}
			if got, err := DME(t.Context(), distances); err != nil || math.Abs(got/q-1) > 1e-8 {
				t.Errorf("in units of %v, DME = %v, %v; want %v", unit, got, err, q)
			}
		}
	}
	for _, cell := range []float64{0, 1} {
		equal := matrix.FromRows([][]float64{slices.Repeat([]float64{cell}, DMEOrders)})
		if got, err := DME(t.Context(), equal); !errors.As(err, new(Undefined)) {
			t.Errorf("distances all of %v give %v, %v", cell, got, err)
		}
	}
}

func TestATorusHasTwoDimensionsInFourColumns(t *testing.T) {
	rows, rng := matrix.New(8000, 4), random.New(1, "torus")
	for i := 0; i < len(rows.Data); i += 2 {
		rows.Data[i], rows.Data[i+1] = math.Sincos(2 * math.Pi * rng.Float64())
	}
	lists, distances := nearest(rows)
	for name, got := range map[string]float64{
		"twonn": must(TwoNN(distances)), "mle": must(MLE(distances)), "dme": must(DME(t.Context(), distances)),
		"corrint": must(CorrInt(t.Context(), rows, lists, distances)),
	} {
		if math.Abs(got-2) > 0.1 {
			t.Errorf("%s = %v", name, got)
		}
	}
}

func TestSepDOfASphereIsItsDimension(t *testing.T) {
	for _, d := range []int{4, 9} {
		components := must(pca.NewSpectrum(t.Context(), Standardize(t.Context(), normal(1, 4000, d), scale.ZScore)))
		if got := must(SepD(t.Context(), components)); math.Abs(got-float64(d)) > 0.2 {
			t.Errorf("in %d dimensions, sepd = %v", d, got)
		}
	}
}

func BenchmarkSepD(b *testing.B) {
	for _, d := range []int{3, 10, 50} {
		components := must(pca.NewSpectrum(b.Context(), Standardize(b.Context(), normal(1, 50000, d), scale.ZScore)))
		b.Run(fmt.Sprint("d=", d), func(b *testing.B) {
			for b.Loop() {
				must(SepD(b.Context(), components))
			}
		})
	}
}

func BenchmarkCorrInt(b *testing.B) {
	rows := normal(1, 50000, 50)
	lists, distances := nearest(rows)
	for b.Loop() {
		must(CorrInt(b.Context(), rows, lists, distances))
	}
}
