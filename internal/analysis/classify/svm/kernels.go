package svm

import (
	"math"

	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../../tools ./svm -out ../internal/analysis/classify/svm/generated_amd64.s -stubs ../internal/analysis/classify/svm/generated_amd64.go -pkg svm

// routines holds the vector code of one path. Where one is nil, its Go twin runs.
// The twins round every product, as the vector code does. Arrays are padded to
// whole vectors of lanes numbers, and are not empty.
type routines struct {
	linearRow, radialRow func(dst, panels, x *float32, count, columns int, constants *float32)

	addScaled func(sums *float64, row *float32, n int, factor float64)
	step      func(gradient, rise, fall *float64, rowI, rowJ *float32, n int, length, far float64, tags *uint64) (highest, lowest float64)
	partner   func(gradient, fall, diagonal *float64, rowI *float32, n int, gradientI, diagonalI, flattest float64, tags *uint64) float64
}

var routinesOf [cpu.AVX512 + 1]routines

const (
	lanes    = 8
	far      = 1e300 // Stands for infinity, which has no bits to spare for a tag.
	flattest = 1e-12 // The least curvature along a step.
	// A tagged number holds its position in its low bits, so that one maximum
	// finds both, whatever the width of the vectors.
	positionMask = 1<<24 - 1
)

type tagTable struct {
	positions [lanes]uint64
	valueMask uint64
}

var tags = tagTable{[lanes]uint64{0, 1, 2, 3, 4, 5, 6, 7}, ^uint64(positionMask)}

func tagged(x float64, position int) float64 {
	return math.Float64frombits(math.Float64bits(x)&tags.valueMask | uint64(position))
}

func positionOf(tagged float64) int { return int(math.Float64bits(tagged) & positionMask) }

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// addRow adds factor times row to sums.
func (r *routines) addRow(sums []float64, row []float32, factor float64) {
	row = row[:len(sums)]
	if r.addScaled != nil {
		r.addScaled(&sums[0], &row[0], len(sums), factor)
		return
	}
	for t, k := range row {
		sums[t] += float64(float64(k) * factor)
	}
}

// takeStep updates the gradient for weight moved from point j to point i. It
// returns the point of highest gradient among those that can rise, and how far
// that is above the lowest among those that can fall.
func (r *routines) takeStep(a *active, rowI, rowJ []float32, length float64) (next int, violation float64) {
	n := len(a.gradient)
	rise, fall, rowI, rowJ := a.rise[:n], a.fall[:n], rowI[:n], rowJ[:n]
	highest, lowest := -far, far
	if r.step != nil {
		highest, lowest = r.step(&a.gradient[0], &rise[0], &fall[0], &rowI[0], &rowJ[0], n, length, far, &tags.positions[0])
	} else {
		for t, g := range a.gradient {
			g += float64((float64(rowJ[t]) - float64(rowI[t])) * length)
			a.gradient[t] = g
			if x := tagged(g-rise[t], t); x > highest {
				highest = x
			}
			if x := g + fall[t]; x < lowest {
				lowest = x
			}
		}
	}
	if highest < -far/2 {
		return 0, -far
	}
	next = positionOf(highest)
	return next, a.gradient[next] - lowest
}

// bestPartner returns the point whose fall, as point i rises, gains most.
func (r *routines) bestPartner(a *active, i int, rowI []float32) int {
	n := len(a.gradient)
	fall, diagonal, rowI := a.fall[:n], a.diagonal[:n], rowI[:n]
	if r.partner != nil {
		return positionOf(r.partner(&a.gradient[0], &fall[0], &diagonal[0], &rowI[0], n, a.gradient[i], diagonal[i], flattest, &tags.positions[0]))
	}
	var best float64
	for t, g := range a.gradient {
		if slope := a.gradient[i] - g - fall[t]; slope > 0 {
			if gain := tagged(slope*slope/a.curvature(i, t, rowI), t); gain > best {
				best = gain
			}
		}
	}
	return positionOf(best)
}
