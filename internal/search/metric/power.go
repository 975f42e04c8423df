package metric

import (
	"math"
	"sync"

	"whichnorm/internal/sys/cpu"
)

// The constants of power.
const (
	lift         = 0x1p60 // Makes every subnormal number normal.
	rootHalfBits = 0x3fe6a09e667f3bcd
	centreBits   = 0x3ff0000000000000 - rootHalfBits
	mantissaBits = 1<<52 - 1
	exponentBias = 1023 + 60
	widestPower  = 1000     // Results are clamped to 2^±1000.
	rounder      = 0x1.8p52 // Adding it leaves the nearest integer in the low bits.
)

// logSeries[i] is the coefficient of s^(2i+1) in log2((1+s)/(1-s)), and
// expSeries[i] that of r^i in 2^r.
var logSeries, expSeries = func() (log [10]float64, exp [14]float64) {
	for i := range log {
		log[i] = 2 / math.Ln2 / float64(2*i+1)
	}
	exp[0] = 1
	for i := 1; i < len(exp); i++ {
		exp[i] = exp[i-1] * math.Ln2 / float64(i)
	}
	return log, exp
}()

// power returns x^p for x >= 0, clamped to 2^±1000, and NaN for x above 2^964.
// Its relative error is below (4 + |p log2 x|) 2^-52. Unlike math.Pow it has the
// same last bit on every processor, and the vector kernels can match it.
func power(x, p float64) float64 {
	if x == 0 {
		return 0
	}
	lifted := float64(x * lift)
	bits := math.Float64bits(lifted) + centreBits
	mantissa := math.Float64frombits(bits&mantissaBits + rootHalfBits) // In [√½, √2).
	s := (mantissa - 1) / (mantissa + 1)
	log := math.FMA(s, horner(logSeries[:], s*s), float64(int(bits>>52)-exponentBias))
	y := min(max(log*p, -widestPower), widestPower)
	rounded := y + rounder
	fraction := horner(expSeries[:], y-(rounded-rounder))
	if math.IsInf(lifted, 0) {
		return math.NaN()
	}
	return math.Float64frombits(math.Float64bits(fraction) + math.Float64bits(rounded)<<52)
}

func horner(coefficients []float64, x float64) float64 {
	sum := coefficients[len(coefficients)-1]
	for i := len(coefficients) - 2; i >= 0; i-- {
		sum = math.FMA(sum, x, coefficients[i])
	}
	return sum
}

// wholePower returns x^p by repeated squaring, which is exact on small integers.
func wholePower(x float64, p int) float64 {
	result := 1.0
	for ; p > 1; p >>= 1 {
		if p&1 == 1 {
			result *= x
		}
		x *= x
	}
	return float64(result * x)
}

// powerConstants holds each constant of the kernels eight times over.
type powerConstants [12 + len(logSeries) + len(expSeries)][partials]float64

func (c *powerConstants) set(p float64) {
	bits := math.Float64frombits
	head := [...]float64{
		bits(1<<63 - 1), p, lift, bits(centreBits), bits(mantissaBits), bits(rootHalfBits),
		0x1p52, 0x1p52 + exponentBias, 1, -widestPower, widestPower, rounder,
	}
	rest := c[:]
	for _, values := range [...][]float64{head[:], logSeries[:], expSeries[:]} {
		for i, v := range values {
			rest[i] = [partials]float64{v, v, v, v, v, v, v, v}
		}
		rest = rest[len(values):]
	}
}

// spareConstants saves an allocation: what a function value is given escapes to the heap.
var spareConstants = sync.Pool{New: func() any { return new(powerConstants) }}

// Powers sets dst[i] to src[i]^p, many times sooner than math.Pow would, with
// the same bits on every processor. src holds numbers from 0 to 1e290, results
// are clamped to 2^±1000, and 0 gives 0. dst may be src.
func Powers(dst, src []float64, p float64) { powersOn(cpu.Best, dst, src, p) }

func powersOn(path cpu.Path, dst, src []float64, p float64) {
	if len(dst) != len(src) {
		panic("metric: dst and src differ in length")
	}
	done := 0
	if kernel := powerKernels[path]; kernel != nil && len(src) >= partials {
		constants := spareConstants.Get().(*powerConstants)
		defer spareConstants.Put(constants)
		constants.set(p)
		done = len(src) &^ (partials - 1)
		kernel(&dst[0], &src[0], done/partials, &constants[0][0])
	}
	for i := done; i < len(src); i++ {
		dst[i] = power(src[i], p)
	}
}
