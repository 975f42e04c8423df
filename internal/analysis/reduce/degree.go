package reduce

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// MaxDegree is the highest degree that is fitted.
const MaxDegree = 8

// A PolynomialBasis holds the values at some points of their orthonormal polynomials, of
// degree 0, 1, .... It ends early where few points are distinct, and leaves a fit
// at least one degree of freedom.
type PolynomialBasis [][]float64

// NewPolynomialBasis multiplies each polynomial by x and makes it orthogonal to those before,
// which stays accurate where the plain powers are nearly collinear. x has two or
// more points and is z-scored, or of about that size.
func NewPolynomialBasis(x []float64) PolynomialBasis {
	basis := PolynomialBasis{slices.Repeat([]float64{1 / math.Sqrt(float64(len(x)))}, len(x))}
	for len(basis) <= min(MaxDegree, len(x)-2) {
		next := floats.MulTo(make([]float64, len(x)), x, basis[len(basis)-1])
		before := floats.Norm(next, 2)
		for range 2 {
			for _, earlier := range basis {
				floats.AddScaled(next, -floats.Dot(next, earlier), earlier)
			}
		}
		after := floats.Norm(next, 2)
		if after <= 1e-7*before {
			break
		}
		floats.Scale(1/after, next)
		basis = append(basis, next)
	}
	return basis
}

// Estimate holds the fits of one y.
type Estimate struct {
	RSS        []float64 // Of each degree.
	Classical  int       // The first local minimum of RSS/(n-m-1). It is inconsistent.
	Consistent int       // The least n ln(RSS/n) + (m+1) ln n.
}

// Fit fits every degree to y, and leaves the last residuals in it.
func (b PolynomialBasis) Fit(y []float64) Estimate {
	e, n := Estimate{RSS: make([]float64, len(b))}, float64(len(y))
	// Below this a fit is exact, and rounding must not favour a higher degree.
	floor := 1e-24 * floats.Dot(y, y)
	for m, polynomial := range b {
		floats.AddScaled(y, -floats.Dot(y, polynomial), polynomial)
		e.RSS[m] = max(floats.Dot(y, y), floor)
	}
	variance := func(m int) float64 { return e.RSS[m] / (n - float64(m) - 1) }
	for e.Classical+1 < len(b) && variance(e.Classical+1) < variance(e.Classical) {
		e.Classical++
	}
	criterion := func(m int) float64 { return n*math.Log(e.RSS[m]/n) + float64(m+1)*math.Log(n) }
	for m := range b {
		if criterion(m) < criterion(e.Consistent) {
			e.Consistent = m
		}
	}
	return e
}
