package learn

import (
	"math"

	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../tools ./learn -out ../internal/analysis/learn/generated_amd64.s -stubs ../internal/analysis/learn/generated_amd64.go -pkg learn

// lanes is the number of float32 cells in a vector.
const lanes = 8

// A term is what one column's gap adds to a distance during learning.
type term int

const (
	absolute term = iota
	squared
)

func (t term) power() float64 { return float64(t + 1) }

// The vector kernels of each term. Where one is nil, its Go twin runs.
var (
	distanceKernels [squared + 1]func(dst, own, cells *float32, others *int32, batches, rowBytes int)
	pullKernels     [squared + 1]func(ownSlopes, slopes, own, cells, forces *float32, others *int32, count, rowBytes int)
)

// points holds mapped rows, each padded with zeros to whole vectors, and the
// derivative of the loss by each of their cells.
type points struct {
	term           term
	path           cpu.Path
	columns, width int
	cells, slopes  []float32
}

func newPoints(t term, rows, columns int) *points {
	width := (columns + lanes - 1) / lanes * lanes
	return &points{t, cpu.Best, columns, width, make([]float32, rows*width), make([]float32, rows*width)}
}

func (p *points) row(i int) []float32      { return p.cells[i*p.width:][:p.width] }
func (p *points) slopesOf(i int) []float32 { return p.slopes[i*p.width:][:p.width] }

// distances sets dst to the distances from row i to some others, whose number is a
// multiple of lanes.
func (p *points) distances(dst []float32, i int, others []int32) {
	own := p.row(i)
	if kernel := distanceKernels[p.term]; kernel != nil && p.path != cpu.Portable {
		kernel(&dst[:len(others)][0], &own[0], &p.cells[0], &others[0], len(others)/lanes, 4*p.width)
		return
	}
	for n, other := range others {
		var s [lanes]float32
		for j, cell := range p.row(int(other)) {
			if gap := own[j] - cell; p.term == squared {
				s[j%lanes] += float32(gap * gap)
			} else {
				s[j%lanes] += math.Float32frombits(math.Float32bits(gap) &^ (1 << 31))
			}
		}
		dst[n] = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]))
	}
}

// pull adds to the slopes of row i and of each other row the pair's force, times the
// sign of each gap or, for squared terms, times the gap.
func (p *points) pull(i int, others []int32, forces []float32) {
	own, ownSlopes := p.row(i), p.slopesOf(i)
	if kernel := pullKernels[p.term]; kernel != nil && p.path != cpu.Portable && len(others) > 0 {
		kernel(&ownSlopes[0], &p.slopes[0], &own[0], &p.cells[0], &forces[:len(others)][0], &others[0], len(others), 4*p.width)
		return
	}
	for n, other := range others {
		slopes := p.slopesOf(int(other))
		for j, cell := range p.row(int(other)) {
			gap := own[j] - cell
			if p.term == squared {
				gap = float32(gap * forces[n])
			} else if gap != 0 {
				gap = math.Float32frombits(math.Float32bits(gap)&(1<<31) ^ math.Float32bits(forces[n]))
			}
			ownSlopes[j] += gap
			slopes[j] -= gap
		}
	}
}
