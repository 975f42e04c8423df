package eigen

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/sys/parallel"
)

const epsilon = 0x1p-52

// rootsAtOnce is one thread's share of a secular equation.
const rootsAtOnce = 64

// secular is the solved eigenproblem of diag(poles) + rho zzᵀ.
type secular struct {
	poles, z []float64
	roots    []root
}

// A root is an eigenvalue, kept as an offset from the nearer pole so that its
// distance from every pole has full precision.
type root struct{ pole, offset float64 }

// to returns x less the root.
func (r root) to(x float64) float64 { return (x - r.pole) - r.offset }

// solveSecular takes strictly rising poles, a z without zeros and a positive rho.
// It then replaces z by the one for which the computed roots are exact, which
// makes the eigenvectors orthogonal (Gu and Eisenstat).
func solveSecular(ctx context.Context, poles, z []float64, rho float64) secular {
	s := secular{poles, z, make([]root, len(poles))}
	weights := make([]float64, len(z))
	for j, x := range z {
		weights[j] = rho * x * x
	}
	parallel.Ranges(ctx, len(poles), rootsAtOnce, func(from, to int) {
		for i := from; i < to; i++ {
			s.roots[i] = findRoot(poles, weights, i)
		}
	})
	parallel.Ranges(ctx, len(poles), rootsAtOnce, func(from, to int) {
		for j := from; j < to; j++ {
			pole := poles[j]
			square := -s.roots[j].to(pole) / rho
			for i, r := range s.roots {
				if i != j {
					square *= r.to(pole) / (pole - poles[i])
				}
			}
			z[j] = math.Copysign(math.Sqrt(square), z[j])
		}
	})
	return s
}

// vector sets dst to the unit eigenvector of root i.
func (s secular) vector(dst []float64, i int) {
	r, square := s.roots[i], 0.0
	for j, pole := range s.poles {
		x := s.z[j] / r.to(pole)
		dst[j] = x
		square += x * x
	}
	floats.Scale(1/math.Sqrt(square), dst)
}

// terms returns Σ weight / (pole - r) and its derivative in r.
func (r root) terms(poles, weights []float64) (sum, slope float64) {
	for j, pole := range poles {
		inverse := 1 / r.to(pole)
		term := weights[j] * inverse
		sum += term
		slope += term * inverse
	}
	return sum, slope
}

// findRoot returns the zero of 1 + Σ weight / (pole - x) that follows pole i. Each
// step fits one pole's term to the sum on either side and solves for that model's
// zero (Li's middle way), or bisects where the model leaves the bracket.
func findRoot(poles, weights []float64, i int) root {
	r, isLast := root{pole: poles[i]}, i == len(poles)-1
	var gap float64
	if isLast { // The root is at most Σ weight past the pole.
		for _, weight := range weights {
			gap += 2 * weight
		}
	} else {
		gap = poles[i+1] - poles[i]
	}
	low, high := 0.0, gap
	r.offset = gap / 2
	for step := 0; ; step++ {
		below, belowSlope := r.terms(poles[:i+1], weights)
		above, aboveSlope := r.terms(poles[i+1:], weights[i+1:])
		value := 1 + below + above
		if math.Abs(value) <= 2*epsilon*(1-below+above) {
			return r
		}
		if step == 0 && value < 0 && !isLast {
			r, low, high = root{poles[i+1], -gap / 2}, -gap, 0
		}
		if value < 0 {
			low = r.offset
		} else {
			high = r.offset
		}
		toBelow, toAbove := r.to(poles[i]), r.to(poles[min(i+1, len(poles)-1)])
		constant := value - toBelow*belowSlope - toAbove*aboveSlope
		belowWeight, aboveWeight := toBelow*toBelow*belowSlope, toAbove*toAbove*aboveSlope
		var next float64
		switch {
		case isLast:
			next = belowWeight / constant
		case r.offset > 0:
			next = modelZero(constant, belowWeight, aboveWeight, gap)
		default:
			next = -modelZero(-constant, aboveWeight, belowWeight, gap)
		}
		if math.Abs(next-r.offset) <= 2*epsilon*math.Abs(r.offset) {
			return r
		}
		const patience = 40
		if step > patience || !(low < next && next < high) {
			if next = (low + high) / 2; !(low < next && next < high) {
				return r
			}
		}
		r.offset = next
	}
}

// modelZero solves constant - near/x + far/(gap - x) = 0 for x between 0 and gap.
func modelZero(constant, near, far, gap float64) float64 {
	linear := constant*gap + near + far
	radical := math.Sqrt(math.Abs(linear*linear - 4*constant*near*gap))
	if linear > 0 {
		return 2 * near * gap / (linear + radical)
	}
	return (linear - radical) / (2 * constant)
}
