package leading

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
)

func TestPairsOfKnownSpectra(t *testing.T) {
	const side, m = 600, 4
	for name, value := range map[string]func(i int) float64{
		"falling":        func(i int) float64 { return 1 / float64(1+i*i) },
		"repeated":       func(i int) float64 { return math.Pow(0.3, float64(i/3)) },
		"rank 2":         func(i int) float64 { return float64(max(0, 2-i)) },
		"large negative": func(i int) float64 { return math.Pow(0.5, float64(i)) - float64(10*(i/(side-2))) },
		"no gaps":        func(i int) float64 { return float64(side - i) },
	} {
		// Reflecting a diagonal matrix keeps its eigenvalues.
		random, u, values := rand.New(rand.NewPCG(1, 2)), make([]float64, side), make([]float64, side)
		for i := range u {
			u[i], values[i] = random.NormFloat64(), value(i)
		}
		floats.Scale(1/floats.Norm(u, 2), u)
		a, quadratic := matrix.New(side, side), floats.Dot(floats.MulTo(make([]float64, side), u, values), u)
		for i := range side {
			for j := range side {
				a.Row(i)[j] = u[i] * u[j] * (4*quadratic - 2*(values[i]+values[j]))
			}
			a.Row(i)[i] += values[i]
		}
		pairs, err := Of(t.Context(), &matrix.Dense{Rows: side, Cols: side, Data: slices.Clone(a.Data)}, m)
		if err != nil || !floats.EqualApprox(pairs.Values[:m], values[:m], 1e-10) {
			t.Fatalf("%s: %v, %v", name, pairs.Values[:m], err)
		}
		for k := range m {
			v := pairs.Vectors.Row(k)
			miss := math.Abs(floats.Dot(v, v)-1) + math.Abs(floats.Dot(v, pairs.Vectors.Row((k+1)%m)))
			for i := range side {
				miss = max(miss, math.Abs(floats.Dot(a.Row(i), v)-values[k]*v[i])/values[0])
			}
			if !(miss < 1e-9) {
				t.Errorf("%s: vector %d is off by %v", name, k, miss)
			}
		}
	}
}
