package pca

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The counts take a covariance matrix's eigenvalues, largest first and not all
// zero. Zeros at the end may be left out.

// Kaiser is pca-k: the number of components that explain at least the mean share
// of variance, 1/columns.
func Kaiser(eigenvalues []float64, columns int) int {
	mean := floats.Sum(eigenvalues) / float64(columns)
	return leadingRun(eigenvalues, func(int) float64 { return mean })
}

// BrokenStick is pca-bs: the number of leading components that each explain at
// least their StickShare. It can be 0.
func BrokenStick(eigenvalues []float64, columns int) int {
	total := floats.Sum(eigenvalues)
	return leadingRun(eigenvalues, func(rank int) float64 { return total * StickShare(rank, columns) })
}

// ConditionNumber is pca-cn: the number of eigenvalues of at least a tenth of the largest.
func ConditionNumber(eigenvalues []float64) int {
	return leadingRun(eigenvalues, func(int) float64 { return eigenvalues[0] / 10 })
}

// StickShare returns (1/rank + ... + 1/pieces) / pieces: the expected length of
// the rank-th longest piece of a stick of length 1 that is broken at random.
func StickShare(rank, pieces int) float64 {
	return (harmonic(pieces) - harmonic(rank-1)) / float64(pieces)
}

func harmonic(n int) float64 {
	x := float64(n)
	if n >= 256 {
		const euler = 0.57721566490153286061
		return math.Log(x) + euler + 1/(2*x) - 1/(12*x*x) + 1/(120*x*x*x*x)
	}
	sum := 0.0
	for ; x > 0; x-- {
		sum += 1 / x
	}
	return sum
}

// slack lets an eigenvalue reach a threshold that it misses only by rounding.
const slack = 1e-9

func leadingRun(eigenvalues []float64, threshold func(rank int) float64) int {
	for i, value := range eigenvalues {
		if value < threshold(i+1)*(1-slack) {
			return i
		}
	}
	return len(eigenvalues)
}
