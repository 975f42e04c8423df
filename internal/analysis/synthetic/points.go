// Package synthetic draws the random sets of points that the simulations use.
package synthetic

import (
	"math"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// Cube returns points that are uniform in [0, 1)^d. A set with more points or
// more dimensions extends a smaller one of the same seed and number.
func Cube(n, d int, seed uint64, number int) *matrix.Dense {
	m := matrix.New(n, d)
	for j := range d {
		source := random.Source(seed, "cube", number, j)
		for i := range n {
			// With 48 bits no gap is too small for the kernels of package concentration.
			m.Data[i*d+j] = float64(source.Uint64()>>16) * 0x1p-48
		}
	}
	return m
}

// Sierpinski returns independent points that are uniform on the Sierpinski
// triangle of side 1, whose dimension is log 3 / log 2.
func Sierpinski(n int, seed uint64) *matrix.Dense {
	corners := [3][2]float64{{0, 0}, {1, 0}, {0.5, math.Sqrt(3) / 2}}
	m, generator := matrix.New(n, 2), random.New(seed, "sierpinski")
	for i := range n {
		point := m.Row(i)
		for range 53 { // Each step halves the distance to the set.
			corner := corners[generator.IntN(len(corners))]
			point[0], point[1] = float64((point[0]+corner[0])/2), float64((point[1]+corner[1])/2)
		}
	}
	return m
}
