// Package exponent tests the exponent paper's claim that, for one q, the distance
// rⱼ to a point's j-th neighbour makes rⱼ^q follow the Erlang law of order j.
package exponent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

// Powers holds rⱼ^q for each order j, from 1, and each point. They are scaled so
// that the last order's mean is its number, which makes the Erlang rate 1.
type Powers [][]float64

// Raise takes a row of rising distances for each point, which are not all 0.
func Raise(distances *matrix.Dense, q float64) Powers {
	powers, largest := make(Powers, distances.Cols), floats.Max(distances.Data)
	for j := range powers {
		powers[j] = distances.Column(j)
		floats.Scale(1/largest, powers[j])
		metric.Powers(powers[j], powers[j], q)
	}
	scale := float64(len(powers)) / mean(powers[len(powers)-1])
	for _, order := range powers {
		floats.Scale(scale, order)
	}
	return powers
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// Difference returns mean(rⱼ^q) - mean(rⱼ₋₁^q), with r₀ = 0. Under the law it is 1.
func (p Powers) Difference(j int) float64 {
	if j == 1 {
		return mean(p[0])
	}
	return mean(p[j-1]) - mean(p[j-2])
}

// Histogram counts order j's values in bins of a width from 0. Values beyond the
// last bin are left out.
func (p Powers) Histogram(j, bins int, width float64) []int {
	counts := make([]int, bins)
	for _, value := range p[j-1] {
		if bin := value / width; bin < float64(bins) {
			counts[int(bin)]++
		}
	}
	return counts
}

// FromErlang returns Kolmogorov's distance between order j and the Erlang law of
// that order and rate 1.
func (p Powers) FromErlang(j int) float64 {
	return kolmogorov(slices.Clone(p[j-1]), func(x float64) float64 { return erlang(j, x) })
}

// FromBeta returns Kolmogorov's distance between (rⱼ/rₖ)^q, for the last order k
// and j < k, and Beta(j, k-j). The Erlang law implies it at any rate, so it holds
// even where the rate varies from point to point.
func (p Powers) FromBeta(j int) float64 {
	last := p[len(p)-1]
	ratios := floats.DivTo(make([]float64, len(last)), p[j-1], last)
	return kolmogorov(ratios, func(x float64) float64 { return beta(j, len(p)-j, x) })
}

// erlang returns the distribution function of order j and rate 1: the chance of at
// least j Poisson events by the time x.
func erlang(j int, x float64) float64 {
	term, fewer := math.Exp(-x), 0.0
	for i := range j {
		fewer += term
		term *= x / float64(i+1)
	}
	return 1 - fewer
}

// beta returns the distribution function of Beta(a, b): the chance of at least a
// successes in a+b-1 trials. For whole a and b this sum is many times quicker than
// the general continued fraction.
func beta(a, b int, x float64) float64 {
	sum, term := 0.0, 1.0
	for i := range b { // The chance that the a-th success follows i failures.
		sum += term
		term *= (1 - x) * float64(a+i) / float64(i+1)
	}
	return sum * math.Pow(x, float64(a))
}

// kolmogorov sorts the sample, and returns the largest gap between its
// distribution function and cdf.
func kolmogorov(sample []float64, cdf func(float64) float64) (distance float64) {
	slices.Sort(sample)
	n := float64(len(sample))
	for i, x := range sample {
		f := cdf(x)
		distance = max(distance, f-float64(i)/n, float64(i+1)/n-f)
	}
	return distance
}
