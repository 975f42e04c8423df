package concentration

import (
	"math"

	"whichnorm/internal/lp"
)

const (
	// The kernels see data scaled so that no gap passes 2^widestGapLog. A chunk's
	// tenth powers then just fit in float32.
	widestGapLog = 12
	chunkColumns = 32
	// A powerTable takes gaps below 2^leastGapLog for 0.
	leastGapLog = -39
	// maxTableP is the greatest exponent that a powerTable's series follows.
	maxTableP = 4
	// sumError bounds the relative error of an estimated sum: a chunk's additions
	// in float32, and the error of each term.
	sumError = 1e-5
)

// A norm says how the kernels estimate one l_p distance.
type norm struct {
	lp.Distance
	degree float64 // The power of the distance that a sum is.
	term   term
	table  powerTable
	root   root
	// anyRoot is set where no kernel takes this root, so lp.Powers must.
	anyRoot bool
	// lost bounds what one term loses to underflow.
	lost float64
}

// newNorm returns nil for a distance that the kernels do not cover.
func newNorm(d lp.Distance) *norm {
	n := &norm{Distance: d, degree: d.P, lost: 0x1p-74}
	switch p := d.P; {
	case d.Family != lp.FamilyLp:
		return nil
	case p == 0.5:
		n.term, n.root = termRoot, rootSquare
	case p == 1:
		n.term = termOne
	case p == 2:
		n.term, n.root = termTwo, rootSquareRoot
	case p == 4:
		n.term, n.root, n.lost = termFour, rootFourthRoot, 0x1p-126
	case p == 10:
		n.term, n.anyRoot, n.lost = termTen, true, 0x1p-126
	case math.IsInf(p, 1):
		n.term, n.degree = termMax, 1
	case p > maxTableP:
		return nil
	default:
		n.term, n.table = termTable, newPowerTable(p)
		if p > 1 { // Smaller exponents never meet a gap below the table.
			n.lost = max(math.Exp2(8*p-126), math.Exp2(p*leastGapLog))
		}
		switch p {
		case 0.1:
			n.root = rootTenth
		case 0.01:
			n.root = rootHundredth
		default:
			n.anyRoot = true
		}
	}
	return n
}

// A powerTable gives (m 2^e)^p as high[e/8] low[e%8] series(m - 1.5), for 64
// exponents e. Unlike package tile's tables it is accurate to float32, and the
// same on every path. Each constant fills a vector.
type powerTable struct {
	high, low, floor, mantissa, one, centre [lanes]float32
	series                                  [7][lanes]float32
}

const (
	exponentBias = 127
	mantissaMask = 1<<23 - 1
	// floorBits is a gap in the eight exponents that high sends to 0.
	floorBits = (exponentBias + leastGapLog - 8) << 23
)

func newPowerTable(p float64) (t powerTable) {
	series := fitSeries(p)
	for i := range lanes {
		t.floor[i], t.mantissa[i] = math.Float32frombits(floorBits), math.Float32frombits(mantissaMask)
		t.one[i], t.centre[i], t.low[i] = 1, 1.5, float32(math.Exp2(p*float64(i%8)))
		for degree, coefficient := range series {
			t.series[degree][i] = float32(coefficient)
		}
	}
	for e := leastGapLog; e <= widestGapLog; e += 8 {
		i := (e + exponentBias) / 8 % 8
		if high := math.Exp2(p * float64(e)); high >= 0x1p-126 {
			t.high[i], t.high[i+8] = float32(high), float32(high)
		}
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
	bits := max(math.Float32bits(gap), floorBits)
	x := math.Float32frombits(bits&mantissaMask|exponentBias<<23) - 1.5
	sum := t.series[len(t.series)-1][0]
	for i := len(t.series) - 2; i >= 0; i-- {
		sum = float32(sum*x) + t.series[i][0]
	}
	return float32(sum * (t.high[bits>>26&7] * t.low[bits>>23&7]))
}
