package reduce

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestExactPolynomialsGetTheirDegree(t *testing.T) {
	x := floats.Span(make([]float64, 40), -1, 2)
	for want := range MaxDegree + 1 {
		y := make([]float64, len(x))
		for i := range y {
			y[i] = 5 + math.Pow(x[i], float64(want))
		}
		if e := NewPolynomialBasis(x).Fit(y); e.Classical != want || e.Consistent != want {
			t.Errorf("degree %d: %+v", want, e)
		}
	}
}

func TestFewDistinctPointsLimitTheDegree(t *testing.T) {
	e := NewPolynomialBasis([]float64{0, 0, 1, 1, 2, 2}).Fit([]float64{1, 3, 9, 11, 1, 3})
	if !floats.EqualApprox(e.RSS, []float64{6 + 256.0/3, 6 + 256.0/3, 6}, 1e-12) || e.Classical != 0 || e.Consistent != 2 {
		t.Errorf("got %+v", e)
	}
}
