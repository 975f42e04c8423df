package concentration

import (
	"math"
	"math/bits"
	"slices"

	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../tools ./concentration -out ../internal/analysis/concentration/generated_amd64.s -stubs ../internal/analysis/concentration/generated_amd64.go -pkg concentration

// A block holds some rows column by column, one row in each lane. A run is the
// pairs of a block and four other rows.
const (
	lanes   = 16
	runRows = 4
	run     = lanes * runRows
)

// steep is the fourth power of a table's term, for exponents above term.MaxTableP.
const steep = term.Power + 1

// root is the way in which a sum becomes a distance.
type root int

const (
	rootPlain root = iota
	rootSquare
	rootTenth
	rootHundredth
	rootTable
)

// totals holds each lane's sum of distances, and of their squares.
type totals [2][lanes]float64

type (
	termsKernel   func(sums *float64, gaps *float32, runs, columns int, table *float32)
	momentsKernel func(totals, sums *float64, rows int, factor float64, table *float32)
)

// kernels is the assembly of one path. Where a function is nil, the loop that
// follows its call runs instead, and gives the same bits.
type kernels struct {
	gaps    func(gaps *float32, lanes, rows *float64, stride, runs, columns int)
	terms   [steep + 1]termsKernel
	bounds  func(sums *float64, rows int) (least, greatest float64)
	moments [rootTable + 1]momentsKernel
}

var assembly [cpu.AVX512 + 1]kernels

// fillGaps writes, for every four rows, one run of gaps for each column of block.
func (k *kernels) fillGaps(gaps []float32, block, rows []float64, stride int) {
	columns := len(block) / lanes
	runs := len(gaps) / (run * columns)
	_ = rows[(runs*runRows-1)*stride+columns-1] // The assembly checks no bounds.
	if k.gaps != nil {
		k.gaps(&gaps[0], &block[0], &rows[0], stride, runs, columns)
		return
	}
	for row := range runs * runRows {
		for column, cell := range rows[row*stride:][:columns] {
			out := (*[lanes]float32)(gaps[(row/runRows*columns+column)*run+row%runRows*lanes:])
			for lane, other := range (*[lanes]float64)(block[column*lanes:]) {
				out[lane] = float32(math.Abs(other - cell))
			}
		}
	}
}

// addTerms adds the terms of gaps from fillGaps to their pairs' sums.
func (k *kernels) addTerms(n *norm, sums []float64, gaps []float32) {
	columns := len(gaps) / len(sums)
	if kernel := k.terms[n.term]; kernel != nil {
		kernel(&sums[0], &gaps[0], len(sums)/run, columns, n.terms.Address())
		return
	}
	for ; len(sums) > 0; sums = sums[run:] {
		var partials [run]float32
		for range columns {
			n.addRun(&partials, (*[run]float32)(gaps))
			gaps = gaps[run:]
		}
		for i, partial := range partials {
			if n.term == term.Max {
				sums[i] = max(sums[i], float64(partial))
			} else {
				sums[i] += float64(partial)
			}
		}
	}
}

// The conversions here and below forbid fused multiply-adds.
func (n *norm) addRun(partials, gaps *[run]float32) {
	for i, gap := range gaps {
		square := float32(gap * gap)
		switch n.term {
		case term.Root:
			partials[i] += float32(math.Sqrt(float64(gap)))
		case term.One:
			partials[i] += gap
		case term.Two:
			partials[i] += square
		case term.Four:
			partials[i] += float32(square * square)
		case term.Ten:
			fifth := square * square * gap
			partials[i] += float32(fifth * fifth)
		case term.Max:
			partials[i] = max(partials[i], gap)
		case term.Power:
			partials[i] += n.terms.Raise(gap)
		case steep:
			quarter := n.terms.Raise(gap)
			half := quarter * quarter
			partials[i] += float32(half * half)
		}
	}
}

func (k *kernels) boundsOf(sums []float64) (least, greatest float64) {
	if k.bounds != nil {
		return k.bounds(&sums[0], len(sums)/lanes)
	}
	return slices.Min(sums), slices.Max(sums)
}

// addMoments takes the root of each sum times the factor, and adds it to t.
func (k *kernels) addMoments(n *norm, t *totals, sums []float64, factor float64) {
	if kernel := k.moments[n.root]; kernel != nil {
		kernel(&t[0][0], &sums[0], len(sums)/lanes, factor, n.roots.Address())
		return
	}
	for i, sum := range sums {
		x := float64(sum * factor)
		switch n.root {
		case rootTable:
			x = float64(n.roots.Root(float32(x)))
		case rootSquare:
			x = wholePower(x, 2)
		case rootTenth:
			x = wholePower(x, 10)
		case rootHundredth:
			x = wholePower(x, 100)
		}
		t[0][i%lanes] += x
		t[1][i%lanes] += float64(x * x)
	}
}

func wholePower(base float64, power uint) float64 {
	x := base
	for bit := bits.Len(power) - 2; bit >= 0; bit-- {
		if x *= x; power>>bit&1 == 1 {
			x *= base
		}
	}
	return float64(x)
}
