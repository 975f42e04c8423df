package svm

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/sys/parallel"
)

// panelWidth is the number of points that are stored together, column by column.
const panelWidth = 64

// A point is a row less the training mean. Neither kernel's classifier changes
// under a shift, and float32 keeps more digits near 0.
type point []float32

// pack lays points out as panels, reusing dst. Zeros fill the last one.
func pack(dst []float32, points []point) []float32 {
	columns := len(points[0])
	dst = append(dst[:0], make([]float32, roundUp(len(points), panelWidth)*columns)...)
	for i, p := range points {
		lane := dst[i/panelWidth*panelWidth*columns+i%panelWidth:]
		for j, x := range p {
			lane[j*panelWidth] = x
		}
	}
	return dst
}

// expConstants turn a squared distance s into 2^(rate s).
type expConstants struct {
	rate, floor, rounder float32
	series               [8]float32 // Of 2^f, for f within ±1/2.
}

func (c *expConstants) exp(s float32) float32 {
	x := max(float32(s*c.rate), c.floor)
	rounded := x + c.rounder
	fraction, sum := x-(rounded-c.rounder), c.series[len(c.series)-1]
	for i := len(c.series) - 2; i >= 0; i-- {
		sum = float32(sum*fraction) + c.series[i]
	}
	return math.Float32frombits(math.Float32bits(sum) + math.Float32bits(rounded)<<23)
}

// A kernel computes similarities between points.
type kernel struct {
	*routines
	radial    bool
	constants expConstants
}

func newKernel(r *routines, gamma float64) *kernel {
	k := &kernel{r, gamma > 0, expConstants{rate: float32(-gamma * math.Log2E), floor: -120, rounder: 0x1.8p23}}
	term := 1.0
	for i := range k.constants.series {
		k.constants.series[i] = float32(term)
		term *= math.Ln2 / float64(i+1)
	}
	return k
}

// self returns a point's similarity to itself, as row would give it.
func (k *kernel) self(p point) float64 {
	if k.radial {
		return 1
	}
	var sum float32
	for _, x := range p {
		sum += float32(x * x)
	}
	return float64(sum)
}

// row fills dst, a whole number of panels long, with p's similarity to their points.
func (k *kernel) row(dst, panels []float32, p point) {
	panels = panels[:len(dst)*len(p)]
	vectorRow := k.linearRow
	if k.radial {
		vectorRow = k.radialRow
	}
	if vectorRow != nil {
		vectorRow(&dst[0], &panels[0], &p[0], len(dst)/panelWidth, len(p), &k.constants.rate)
		return
	}
	clear(dst)
	for at := 0; at < len(dst); at += panelWidth {
		sums := (*[panelWidth]float32)(dst[at:])
		for j, x := range p {
			column := (*[panelWidth]float32)(panels[at*len(p)+j*panelWidth:])
			if k.radial {
				for i, y := range column {
					sums[i] += float32((x - y) * (x - y))
				}
			} else {
				for i, y := range column {
					sums[i] += float32(x * y)
				}
			}
		}
	}
	if k.radial {
		for i, s := range dst {
			dst[i] = k.constants.exp(s)
		}
	}
}

// sharedRow is row on all cores, in pieces that outweigh waking a thread.
func (k *kernel) sharedRow(ctx context.Context, dst, panels []float32, p point) {
	const pieceCells = 1 << 18
	if len(dst)*len(p) < 4*pieceCells {
		k.row(dst, panels, p)
		return
	}
	parallel.Ranges(ctx, len(dst), roundUp(1+pieceCells/len(p), panelWidth), func(from, to int) {
		k.row(dst[from:to], panels[from*len(p):], p)
	})
}

// A support is a point with its weight in each of some sums.
type support struct {
	point point
	terms []term // By rising sum.
}

type term struct {
	sum    int
	weight float64
}

// expand computes weighted sums of each target's similarities to the supports. It
// passes them to visit from any goroutine, a block of targets at a time:
// sums[s][i] is sum first+s of target from+i.
func (k *kernel) expand(ctx context.Context, targets []point, supports []support, first, sumCount int, visit func(from, to int, sums [][]float64)) error {
	var needed []support
	bySum := func(t term, sum int) int { return t.sum - sum }
	for _, s := range supports {
		from, _ := slices.BinarySearchFunc(s.terms, first, bySum)
		if to, _ := slices.BinarySearchFunc(s.terms, first+sumCount, bySum); from < to {
			needed = append(needed, support{s.point, s.terms[from:to]})
		}
	}
	// A block's panels and sums stay in the processor's cache while the supports pass.
	block := panelWidth
	if len(targets) > 0 && len(targets[0])+2*sumCount < 32 {
		block *= 4
	}
	parallel.Workers(ctx, (len(targets)+block-1)/block, func() func(int) {
		var panels []float32
		row, cells, sums := make([]float32, block), make([]float64, block*sumCount), make([][]float64, sumCount)
		return func(b int) {
			if ctx.Err() != nil {
				return
			}
			from, to := b*block, min(len(targets), (b+1)*block)
			panels = pack(panels, targets[from:to])
			width := roundUp(to-from, panelWidth)
			clear(cells)
			for s := range sums {
				sums[s] = cells[s*width:][:width]
			}
			for _, s := range needed {
				k.row(row[:width], panels, s.point)
				for _, t := range s.terms {
					k.addRow(sums[t.sum-first], row, t.weight)
				}
			}
			visit(from, to, sums)
		}
	})
	return ctx.Err()
}
