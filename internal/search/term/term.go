// Package term describes how kernels raise a gap g = |a-b| to the power p, and how
// wrong the result may be in float32. The generators' half of the description, the
// instructions, is tools/internal/term.
package term

import "math"

// A Kind is a way to compute g^p. Kernels are listed in this order.
type Kind int

// Each kind but the last serves one exponent.
const (
	Root  Kind = iota // p = 0.5
	One               // p = 1
	Two               // p = 2
	Four              // p = 4
	Ten               // p = 10
	Max               // Infinite p: the largest gap stands for the sum.
	Power             // Any other p.
)

// Of returns the kind for an exponent.
func Of(p float64) Kind {
	for kind, own := range [Power]float64{0.5, 1, 2, 4, 10, math.Inf(1)} {
		if p == own {
			return Kind(kind)
		}
	}
	return Power
}

// Roundoff bounds the relative error of one operation in float32.
const Roundoff = 0x1p-24

// Interpolate fills series with the coefficients, the constant first, of the polynomial
// in x = m - origin that equals m^p at Chebyshev's nodes in [1, 2].
func Interpolate(series []float64, p, origin float64) {
	n := len(series)
	x, differences := make([]float64, n), make([]float64, n)
	for i := range x {
		node := math.Cos(float64(2*i+1)*math.Pi/float64(2*n)) / 2
		x[i], differences[i] = node+(1.5-origin), math.Pow(1.5+node, p)
	}
	for order := 1; order < n; order++ {
		for i := n - 1; i >= order; i-- {
			differences[i] = (differences[i] - differences[i-1]) / (x[i] - x[i-order])
		}
	}
	clear(series)
	for i := n - 1; i >= 0; i-- { // Multiplies out Newton's form.
		for j := n - 1; j > 0; j-- {
			series[j] = series[j-1] - float64(x[i]*series[j])
		}
		series[0] = differences[i] - float64(x[i]*series[0])
	}
}
