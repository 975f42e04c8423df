package exponent

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"whichnorm/internal/analysis/synthetic"
	"whichnorm/internal/numeric/matrix"
)

func TestTheLawsMatchGonum(t *testing.T) {
	for j := 1; j < 10; j++ {
		for x := 0.0; x <= 1; x += 1.0 / 16 {
			if got, want := erlang(j, 30*x), (distuv.Gamma{Alpha: float64(j), Beta: 1}).CDF(30*x); math.Abs(got-want) > 1e-12 {
				t.Errorf("erlang(%d, %v) = %v, want %v", j, 30*x, got, want)
			}
			if got, want := beta(j, 10-j, x), (distuv.Beta{Alpha: float64(j), Beta: float64(10 - j)}).CDF(x); math.Abs(got-want) > 1e-12 {
				t.Errorf("beta(%d, %d, %v) = %v, want %v", j, 10-j, x, got, want)
			}
		}
	}
}

func TestKolmogorovTakesBothSidesOfAStep(t *testing.T) {
	for _, sample := range [][]float64{{0.875, 0.75}, {0.125, 0.25}} {
		if got := kolmogorov(sample, func(x float64) float64 { return x }); got != 0.75 {
			t.Errorf("%v is %v from uniform, want 0.75", sample, got)
		}
	}
}

// arrivals returns the cube roots of Poisson processes' first ten times.
func arrivals(rate func(point int) float64) *matrix.Dense {
	r, m := rand.New(rand.NewPCG(1, 2)), matrix.New(10000, 10)
	for i := range m.Rows {
		time := 0.0
		for j := range m.Cols {
			time += r.ExpFloat64() / rate(i)
			m.Row(i)[j] = math.Cbrt(time)
		}
	}
	return m
}

func TestAVaryingRateBreaksOnlyTheErlangLaw(t *testing.T) {
	steady := Raise(arrivals(func(int) float64 { return 1e9 }), 3)
	varying := Raise(arrivals(func(i int) float64 { return float64(1 + 4*(i%2)) }), 3)
	for j := 1; j < 10; j++ {
		if worst := max(steady.FromErlang(j), steady.FromBeta(j), varying.FromBeta(j)); worst > 0.02 || varying.FromErlang(j) < 0.1 {
			t.Errorf("order %d: the true laws are %v away, and the false one %v", j, worst, varying.FromErlang(j))
		}
		if difference := steady.Difference(j); math.Abs(difference-1) > 0.04 {
			t.Errorf("order %d: the difference is %v", j, difference)
		}
	}
	if got, want := float64(steady.Histogram(2, 4, 0.5)[3])/10000, erlang(2, 2)-erlang(2, 1.5); math.Abs(got-want) > 0.015 {
		t.Errorf("a bin holds %v, want %v", got, want)
	}
}

func TestTorusDistancesMatchBruteForce(t *testing.T) {
	// The last set's lone point needs the second search.
	clustered := synthetic.Cube(500, 2, 1, 0)
	floats.Scale(0.7, clustered.Data)
	copy(clustered.Row(0), []float64{0.88, 0.88})
	for _, set := range []*matrix.Dense{synthetic.Cube(60, 1, 1, 0), synthetic.Cube(300, 2, 1, 0), synthetic.Cube(700, 4, 1, 0), clustered} {
		got, err := TorusDistances(t.Context(), set, 10)
		if err != nil {
			t.Fatal(err)
		}
		for i := range set.Rows {
			want := make([]float64, set.Rows)
			for j := range want {
				for c, x := range set.Row(i) {
					gap := math.Abs(x - set.At(j, c))
					want[j] = math.Hypot(want[j], min(gap, 1-gap))
				}
			}
			if slices.Sort(want); !floats.EqualApprox(got.Row(i), want[1:11], 1e-12) {
				t.Fatalf("%d x %d, point %d: got %v, want %v", set.Rows, set.Cols, i, got.Row(i), want[1:11])
			}
		}
	}
}

func TestASparseTorusIsRefused(t *testing.T) {
	if _, err := TorusDistances(t.Context(), synthetic.Cube(20, 5, 1, 0), 10); err == nil || !strings.Contains(err.Error(), "half way round") {
		t.Errorf("got %v", err)
	}
}

func TestCellsForetellsTheCopies(t *testing.T) {
	torus := Torus{N: 5000, D: 5, K: 10}
	if got := len(withGhosts(synthetic.Cube(torus.N, torus.D, 1, 0), torus.margin(), 0).Data); math.Abs(float64(got)/torus.Cells()-1) > 0.03 {
		t.Errorf("there are %d cells, not about %v", got, torus.Cells())
	}
}
