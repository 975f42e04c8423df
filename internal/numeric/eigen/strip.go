package eigen

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../tools ./eigen -out ../internal/numeric/eigen/generated_amd64.s -stubs ../internal/numeric/eigen/generated_amd64.go -pkg eigen

// width is the width of the band, and so of every strip that a reflector meets. A
// wider band speeds the products that make it, and slows the chase that follows.
const width = 48

type row = [width]float64

// A strip is a block of width columns, whose rows lie stride apart.
type strip struct {
	cells  []float64
	stride int
}

// A stripKernel works on as many of a strip's rows as column has cells.
type stripKernel func(s strip, column []float64, r *row)

// kernels give the same bits on every path.
type kernels struct {
	combine  stripKernel // r += columnᵀ s
	addOuter stripKernel // s += column r
	dots     stripKernel // column = s rᵀ
}

var kernelsOf = [cpu.AVX512 + 1]kernels{cpu.Portable: {combineGo, addOuterGo, dotsGo}, cpu.NEON: {combineGo, addOuterGo, dotsGo}}

func (s strip) row(i int) *row { return (*row)(s.cells[i*s.stride:]) }

// from returns the strip that starts at row i.
func (s strip) from(i int) strip { return strip{s.cells[i*s.stride:], s.stride} }

// readColumn fills dst from the top of column j.
func (s strip) readColumn(dst []float64, j int) {
	for i := range dst {
		dst[i] = s.cells[i*s.stride+j]
	}
}

func combineGo(s strip, column []float64, r *row) {
	for i, weight := range column {
		for j, x := range s.row(i) {
			r[j] = math.FMA(weight, x, r[j])
		}
	}
}

func addOuterGo(s strip, column []float64, r *row) {
	for i, weight := range column {
		cells := s.row(i)
		for j, x := range r {
			cells[j] = math.FMA(weight, x, cells[j])
		}
	}
}

func dotsGo(s strip, column []float64, r *row) {
	for i := range column {
		cells := s.row(i)
		var sums [8]float64
		for j := range sums {
			sums[j] = float64(cells[j] * r[j])
		}
		for j := len(sums); j < width; j++ {
			sums[j%8] = math.FMA(cells[j], r[j], sums[j%8])
		}
		column[i] = ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
	}
}

// makeReflector turns x into the v, starting with 1, for which I - tau vvᵀ maps x
// to (head, 0, 0, ...). The matrix's largest cell is near 1, so no square overflows
// and one that underflows is negligible.
func makeReflector(x []float64) (tau, head float64) {
	first, tail := x[0], x[1:]
	x[0] = 1
	square := 0.0
	for _, cell := range tail {
		square += cell * cell
	}
	if square < negligible*negligible {
		clear(tail)
		return 0, first
	}
	head = -math.Copysign(math.Sqrt(first*first+square), first)
	floats.Scale(1/(first-head), tail)
	return (head - first) / head, head
}

// negligible is far below any rounding error, and far above underflow.
const negligible = 0x1p-200

// reflect multiplies s by I - tau vvᵀ from the left. It overwrites scratch.
func (k kernels) reflect(s strip, v []float64, tau float64, scratch *row) {
	*scratch = row{}
	k.combine(s, v, scratch)
	floats.Scale(-tau, scratch[:])
	k.addOuter(s, v, scratch)
}
