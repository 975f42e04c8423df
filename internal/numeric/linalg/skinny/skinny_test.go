package skinny

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix/matrixtest"
	"whichnorm/internal/sys/cpu"
)

func TestKernelsMatchTheirTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		cells, aRow, bStep, depth := matrixtest.Normal(random, 2, 1000), random.IntN(30), random.IntN(30), 1+random.IntN(20)
		var want tile
		for _, path := range cpu.Available() {
			got := tile{3: {5: 0.1}, 7: {15: -2}}
			if got.add(path, cells.Row(0), aRow, cells.Row(1), bStep, depth, &cells.Data[0]); path == cpu.Portable {
				want = got
			}
			if got != want {
				t.Fatalf("%v differs at the strides %d and %d", path, aRow, bStep)
			}
		}
	}
}

func TestProductsMatchLinalg(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][3]int{{3, 2, 1}, {8, 1, 1}, {16, 16, 8}, {41, 17, 9}, {9001, 31, 17}, {300, 256, 65}, {21, 257, 13}, {70, 5003, 24}} {
		x, axes, weights := matrixtest.Normal(random, shape[0], shape[1]), matrixtest.Normal(random, shape[2], shape[1]), matrixtest.Normal(random, shape[2], shape[0])
		check := func(name string, got []float64, a, b linalg.View) {
			if want, _ := linalg.Product(t.Context(), a, b); !floats.EqualApprox(got, want.Data, 1e-10) {
				t.Errorf("%s differs for %v", name, shape)
			}
		}
		projected, _ := Project(t.Context(), x, axes, slices.Repeat([]float64{2}, axes.Rows))
		floats.AddConst(-2, projected.Data)
		check("Project", projected.Data, linalg.Of(x), linalg.Of(axes).T())
		mixed, _ := Mix(t.Context(), weights, x)
		check("Mix", mixed.Data, linalg.Of(weights), linalg.Of(x))
	}
}
