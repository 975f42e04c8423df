package term

import "math"

// A Vector holds one constant in every lane of the widest register.
type Vector = [16]float32

// Splat returns the vector of x.
func Splat(x float32) (v Vector) {
	for i := range v {
		v[i] = x
	}
	return v
}

// A Table gives (m 2^e)^p as high[e/8%8] low[e%8] series(m - 1.5), for a window of 64
// biased exponents e, and times top[e/64] for all of them. Every kernel path gives the
// same bits.
type Table struct {
	high, low, top, floor, mantissa, one, centre Vector
	series                                       [7]Vector
}

const (
	// MaxTableP is the greatest exponent that a table's series follows.
	MaxTableP = 4
	// TableError bounds the relative error of a power from a table.
	TableError = 20 * Roundoff
	// A gap table covers the gaps from 2^LeastGapLog to 2^WidestGapLog.
	LeastGapLog, WidestGapLog = -39, 12

	exponentBias = 127
	mantissaMask = 1<<23 - 1
)

func newTable(p float64) Table {
	t := Table{mantissa: Splat(math.Float32frombits(mantissaMask)), one: Splat(1), centre: Splat(1.5)}
	var series [len(t.series)]float64
	Interpolate(series[:], p, 1.5)
	for degree, coefficient := range series {
		t.series[degree] = Splat(float32(coefficient))
	}
	for i := range t.low {
		t.low[i] = float32(math.Exp2(p * float64(i%8)))
	}
	return t
}

// NewGapTable returns a table for Raise. It takes gaps below its window for 0.
func NewGapTable(p float64) Table {
	t := newTable(p)
	t.floor = Splat(float32(math.Ldexp(1, LeastGapLog-8))) // Whose entry in high stays 0.
	for e := LeastGapLog; e <= WidestGapLog; e += 8 {
		i := (e + exponentBias) / 8 % 8
		if high := math.Exp2(p * float64(e)); high >= 0x1p-126 {
			t.high[i], t.high[i+8] = float32(high), float32(high)
		}
	}
	return t
}

// NewRootTable returns a table for Root, with p at most 1. It covers all of float32,
// but takes subnormal numbers for about 2^-127.
func NewRootTable(p float64) Table {
	t := newTable(p)
	for i := range t.high {
		t.high[i] = float32(math.Exp2(p * float64(i%8*8-1)))
		t.top[i] = float32(math.Exp2(p * float64(i%4*64-exponentBias+1)))
	}
	return t
}

// Address returns the table as the assembly takes it.
func (t *Table) Address() *float32 { return &t.high[0] }

// Raise returns gap^p from a gap table.
func (t *Table) Raise(gap float32) float32 {
	bits := max(math.Float32bits(gap), math.Float32bits(t.floor[0]))
	x, s := math.Float32frombits(bits&mantissaMask|exponentBias<<23)-1.5, &t.series
	// The conversions forbid fused multiply-adds.
	sum := float32((float32((float32(s[6][0]*x)+s[5][0])*x)+s[4][0])*x) + s[3][0]
	sum = float32((float32((float32(sum*x)+s[2][0])*x)+s[1][0])*x) + s[0][0]
	return float32(sum * (t.high[bits>>26&7] * t.low[bits>>23&7]))
}

// Root returns x^p from a root table.
func (t *Table) Root(x float32) float32 {
	if x == 0 {
		return 0
	}
	return float32(t.Raise(x) * t.top[math.Float32bits(x)>>29])
}
