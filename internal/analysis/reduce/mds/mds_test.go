package mds

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/matrix/matrixtest"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func normal(seed uint64, rows, columns int) *matrix.Dense {
	return matrixtest.Normal(rand.New(rand.NewPCG(seed, 2)), rows, columns)
}

func TestEveryPathTakesThePlainStep(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, n := range []int{2, 7, 8, 9, 16, 33, 800} {
		for dims := 1; dims <= 3; dims++ {
			s, start, want := must(PairsOfRows(t.Context(), normal(1, n, 5), metric.Norm(1))), normal(2, n, dims), matrix.New(n, dims)
			copy(start.Row(n-1), start.Row(n/3)) // Two points in one place pull nothing.
			for i := range n {
				for j := range n {
					for k := 0; k < dims && between(start, i, j) > 0; k++ {
						want.Row(i)[k] += (start.At(i, k) - start.At(j, k)) * s.Row(max(i, j))[min(i, j)] / between(start, i, j) / float64(n)
					}
				}
			}
			var first []float64
			for threads, path := range cpu.Available() {
				runtime.GOMAXPROCS(threads + 1)
				g := newGuttman(path, start)
				if g.step(t.Context(), s); first == nil {
					first = g.points().Data
				}
				if got := g.points().Data; !slices.Equal(got, first) || !floats.EqualApprox(got, want.Data, 1e-12) {
					t.Fatalf("%v differs for %d points in %d dimensions", path, n, dims)
				}
			}
		}
	}
}

func TestPairsAreTheDistances(t *testing.T) {
	rows := normal(1, 140, 9)
	for i, x := range rows.Data {
		rows.Data[i] = math.Abs(x)
	}
	for _, distance := range append(metric.PaperNorms(), metric.Norm(1000), metric.Cosine, metric.MinMax) {
		s, measure, prepared := must(PairsOfRows(t.Context(), rows, distance)), metric.NewMeasure(distance, cpu.Portable), must(distance.Prepare(t.Context(), rows))
		for i := range s.N {
			for j, cell := range s.Row(i) {
				var key [1]metric.Key
				measure.Keys(key[:], prepared.Row(i), prepared, []int32{int32(j)})
				if got, want := cell*math.Exp2(s.Log2Unit), measure.Distance(key[0]); !(math.Abs(got/want-1) < 1e-11) {
					t.Fatalf("%v: rows %d and %d are at %v, want %v", distance, i, j, got, want)
				}
			}
		}
	}
}

func TestAPlaneIsDrawnExactly(t *testing.T) {
	for _, n := range []int{3, 30, 520} {
		rows := normal(1, n, 2)
		for _, kind := range []Kind{Classical, Metric, NonMetric} {
			m := must(OfRows(t.Context(), rows, metric.Norm(2), Options{kind, 2, 3}))
			if !(math.Abs(between(m.Points, 0, n-1)-between(rows, 0, n-1))+m.Fit.MeanSquare+m.Fit.Stress1 < 1e-7 && m.Fit.Kendall > 0.9999) || len(m.Eigenvalues) != 2 {
				t.Errorf("%d rows, kind %d: %+v, %v", n, kind, m.Fit, m.Eigenvalues)
			}
		}
	}
}

func TestRowsAndTheirPairsGiveOneClassicalMap(t *testing.T) {
	rows, options := normal(1, 40, 6), Options{Dims: 3}
	a := must(OfRows(t.Context(), rows, metric.Norm(2), options))
	b := must(OfPairs(t.Context(), must(PairsOfRows(t.Context(), rows, metric.Norm(2))), options))
	if !floats.EqualApprox(a.Points.Data, b.Points.Data, 1e-9) || !floats.EqualApprox(a.Eigenvalues, b.Eigenvalues, 1e-9) || a.Bend != b.Bend {
		t.Errorf("%v and %v", a.Eigenvalues, b.Eigenvalues)
	}
}

func TestABendPastTheFirstEigenvaluesIsFound(t *testing.T) {
	rows := matrix.New(1000, 510)
	for i, thirty := 0, normal(1, rows.Rows, 30); i < rows.Rows; i++ {
		copy(rows.Row(i), thirty.Row(i))
	}
	for _, kind := range []Kind{Classical, Metric} {
		if m := must(OfRows(t.Context(), rows, metric.Norm(2), Options{kind, 2, 1})); m.Bend != 30 {
			t.Errorf("kind %d: m* = %d", kind, m.Bend)
		}
	}
}

func TestDistancesPastTheRangeOfAFloat(t *testing.T) {
	m := must(OfRows(t.Context(), normal(1, 20, 3000), metric.Norm(0.01), Options{Metric, 2, 20}))
	if size := floats.Norm(m.Points.Data, 2); math.Abs(m.Log10Unit-100*math.Log10(3000)) > 1 || !(size > 1 && size < 10) {
		t.Errorf("the unit is 10^%v, and the map's size %v", m.Log10Unit, size)
	}
}

func TestRankCorrelationsWithTies(t *testing.T) {
	const n = 9
	random, a, b := rand.New(rand.NewPCG(1, 2)), NewPairs(n), NewPairs(n)
	var x, y []float64
	for i := range n {
		for j := range i {
			a.Row(i)[j] = float64(random.IntN(4))
			b.Row(i)[j] = a.Row(i)[j] + float64(random.IntN(5))
			x, y = append(x, a.Row(i)[j]), append(y, b.Row(i)[j])
		}
	}
	// Both are cosines: of the signs of all differences, and of each value's sum of them.
	var signsX, signsY, ranksX, ranksY []float64
	for i := range x {
		for j := range x {
			signsX, signsY = append(signsX, min(max(x[i]-x[j], -1), 1)), append(signsY, min(max(y[i]-y[j], -1), 1))
		}
		ranksX, ranksY = append(ranksX, floats.Sum(signsX[i*len(x):])), append(ranksY, floats.Sum(signsY[i*len(x):]))
	}
	cosine := func(u, v []float64) float64 { return floats.Dot(u, v) / floats.Norm(u, 2) / floats.Norm(v, 2) }
	spearman, kendall := correlate(newRanking(a), newRanking(b), n)
	if got, want := []float64{spearman, kendall}, []float64{cosine(ranksX, ranksY), cosine(signsX, signsY)}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFaultsOfAMatrixNameTheCell(t *testing.T) {
	for want, rows := range map[string][][]float64{
		"row 0, column 1 holds 1, but row 1, column 0 holds 2": {{0, 1}, {2, 0}},
		"row 1, column 0 holds -1":                             {{0, 1}, {-1, 0}},
		"row 1, column 1 holds 0.5":                            {{0, 1}, {1, 0.5}},
		"must be square":                                       {{0, 1}},
	} {
		if _, err := PairsOfMatrix(matrix.FromRows(rows), strconv.Itoa); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v, want %s", rows, err, want)
		}
	}
}

func TestOnlyEuclideanClassicalMapsTakeAnyNumberOfRows(t *testing.T) {
	rows := normal(1, MaxRows+1, 2)
	if _, err := OfRows(t.Context(), rows, metric.Norm(2), Options{Metric, 2, 1}); err == nil || !strings.Contains(err.Error(), "pca") {
		t.Errorf("got %v", err)
	}
	if fit := must(OfRows(t.Context(), rows, metric.Norm(2), Options{Dims: 2})).Fit; fit.Rows != fitRows || !(fit.Stress1 < 1e-8) {
		t.Errorf("got %+v", fit)
	}
}

func BenchmarkMetric(b *testing.B) {
	for _, n := range []int{178, 2000} {
		rows := normal(1, n, 13)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				must(OfRows(b.Context(), rows, metric.Norm(2), Options{Metric, 2, 300}))
			}
		})
	}
}
