package metric

import (
	"math"

	"whichnorm/internal/search/term"
)

// partials is the number of partial sums of a pair. Sum s takes the columns s, s+8,
// s+16 and so on, and the sums are added in order. This fixes the rounding, and leaves
// room for vector registers.
const partials = 8

// whole is the term of the other whole exponents, which repeated squaring serves.
const whole = term.Power + 1

func termOf(p float64) term.Kind {
	if term.Of(p) == term.Power && p == math.Trunc(p) && p < 1<<10 {
		return whole
	}
	return term.Of(p)
}

// partialsGo is the portable twin of the partial-sum kernels, for one pair.
func partialsGo(t term.Kind, p float64, a, b []float64) (sums [partials]float64) {
	b = b[:len(a)]
	for j, x := range a {
		gap, sum := math.Abs(x-b[j]), &sums[j%partials]
		if gap == 0 && t >= term.Power {
			continue
		}
		switch t {
		case term.Root:
			*sum += math.Sqrt(gap)
		case term.One:
			*sum += gap
		case term.Two:
			*sum += float64(gap * gap) // The conversion forbids a fused multiply-add.
		case term.Max:
			*sum = max(*sum, gap)
		case term.Power:
			*sum += power(gap, p)
		default:
			*sum += wholePower(gap, int(p))
		}
	}
	return sums
}

// join adds up a pair's partial sums, or takes the largest.
func join(t term.Kind, s *[partials]float64) float64 {
	if t == term.Max {
		// Non-negative floats order as their bits do, and integers need no care for NaN.
		b := math.Float64bits
		return math.Float64frombits(max(b(s[0]), b(s[1]), b(s[2]), b(s[3]), b(s[4]), b(s[5]), b(s[6]), b(s[7])))
	}
	return s[0] + s[1] + s[2] + s[3] + s[4] + s[5] + s[6] + s[7]
}

// logSum returns log2 Σ|a-b|^p, or log2 max|a-b| for infinite p, on numbers of
// any size: each gap is divided by the largest. Equal rows give -Inf.
func logSum(p float64, a, b []float64) float64 {
	shrink, largest := 1.0, largestGap(a, b, 1)
	if math.IsInf(largest, 1) {
		shrink, largest = 0.5, largestGap(a, b, 0.5)
	}
	logLargest := math.Log2(largest) - math.Log2(shrink)
	if largest == 0 || math.IsInf(p, 1) {
		return logLargest
	}
	negligible := largest * math.Exp2(-80/p)
	var sums [partials]float64
	for j, x := range a {
		switch gap := math.Abs(float64(x*shrink) - float64(b[j]*shrink)); {
		case gap == 0 || gap < negligible:
		case p < 1: // The ratio of the gaps could underflow, and still count.
			sums[j%partials] += math.Exp2(p * (math.Log2(gap) - math.Log2(largest)))
		default:
			sums[j%partials] += power(gap/largest, p)
		}
	}
	return float64(p*logLargest) + math.Log2(join(term.One, &sums))
}

func largestGap(a, b []float64, shrink float64) (largest float64) {
	for j, x := range a {
		if gap := math.Abs(float64(x*shrink) - float64(b[j]*shrink)); gap > largest {
			largest = gap
		}
	}
	return largest
}

// total adds up a row in the partial sums of a pair, so a sparse row gives the same bits.
func total(row []float64) float64 {
	var a, b, c, d, e, f, g, h float64
	for ; len(row) >= partials; row = row[partials:] {
		a, b, c, d, e, f, g, h = a+row[0], b+row[1], c+row[2], d+row[3], e+row[4], f+row[5], g+row[6], h+row[7]
	}
	sums := [partials]float64{a, b, c, d, e, f, g, h}
	for j, v := range row {
		sums[j] += v
	}
	return join(term.One, &sums)
}
