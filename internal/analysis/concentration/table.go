package concentration

import "math"

// A powerTable gives (m 2^e)^p as high[e/8%8] low[e%8] series(m - 1.5), for a window
// of 64 biased exponents e, and times top[e/64] for all of them. Unlike package
// tile's tables it is accurate to float32, and the same on every path. Each
// constant fills a vector.
type powerTable struct {
	high, low, top, floor, mantissa, one, centre [lanes]float32
	series                                       [7][lanes]float32
}

const (
	exponentBias = 127
	mantissaMask = 1<<23 - 1
)

func newPowerTable(p float64) (t powerTable) {
	series := fitSeries(p)
	for i := range lanes {
		t.mantissa[i], t.one[i], t.centre[i] = math.Float32frombits(mantissaMask), 1, 1.5
		t.low[i] = float32(math.Exp2(p * float64(i%8)))
		for degree, coefficient := range series {
			t.series[degree][i] = float32(coefficient)
		}
	}
	return t
}

// newTermTable covers the gaps. It raises smaller ones to a floor that high sends to 0.
func newTermTable(p float64) powerTable {
	t := newPowerTable(p)
	for i := range lanes {
		t.floor[i] = float32(math.Ldexp(1, leastGapLog-8))
	}
	for e := leastGapLog; e <= widestGapLog; e += 8 {
		i := (e + exponentBias) / 8 % 8
		if high := math.Exp2(p * float64(e)); high >= 0x1p-126 {
			t.high[i], t.high[i+8] = float32(high), float32(high)
		}
	}
	return t
}

// newRootTable covers all of float32, for p below 1. It takes subnormal numbers for
// about 2^-127, whose root is lost in the rounding of the largest sums' roots.
func newRootTable(p float64) powerTable {
	t := newPowerTable(p)
	for i := range lanes {
		t.high[i] = float32(math.Exp2(p * float64(i%8*8-1)))
		t.top[i] = float32(math.Exp2(p * float64(i%4*64-exponentBias+1)))
	}
	return t
}

// fitSeries interpolates (1.5 + x)^p at Chebyshev's nodes in [-0.5, 0.5].
func fitSeries(p float64) (series [7]float64) {
	var x, differences [len(series)]float64
	for i := range x {
		x[i] = math.Cos(float64(2*i+1)*math.Pi/float64(2*len(x))) / 2
		differences[i] = math.Pow(1.5+x[i], p)
	}
	for order := 1; order < len(x); order++ {
		for i := len(x) - 1; i >= order; i-- {
			differences[i] = (differences[i] - differences[i-1]) / (x[i] - x[i-order])
		}
	}
	for i := len(x) - 1; i >= 0; i-- { // Multiplies out Newton's form.
		for j := len(x) - 1; j > 0; j-- {
			series[j] = series[j-1] - float64(x[i]*series[j])
		}
		series[0] = differences[i] - float64(x[i]*series[0])
	}
	return series
}

func (t *powerTable) raise(gap float32) float32 {
	bits := max(math.Float32bits(gap), math.Float32bits(t.floor[0]))
	x := math.Float32frombits(bits&mantissaMask|exponentBias<<23) - 1.5
	sum := t.series[len(t.series)-1][0]
	for i := len(t.series) - 2; i >= 0; i-- {
		sum = float32(sum*x) + t.series[i][0]
	}
	return float32(sum * (t.high[bits>>26&7] * t.low[bits>>23&7]))
}

func (t *powerTable) root(sum float32) float32 {
	if sum == 0 {
		return 0
	}
	return float32(t.raise(sum) * t.top[math.Float32bits(sum)>>29])
}
