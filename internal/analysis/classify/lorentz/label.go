package lorentz

import (
	"math"
	"math/bits"

	"whichnorm/internal/sys/cpu"
)

const (
	// laneBlock is the multiple to which the slopes are padded.
	laneBlock = 16
	// resolution is the number of steps in a squared distance of 1. Distances that
	// round to the same step are equal.
	resolution = 1e9
)

// A gap is what lies between a query and a training row on one pair of columns.
// Their squared distance, in steps, is |u + slope v|.
type gap struct {
	u, v float64
	tag  uint64 // The row's number, and below it its class.
}

// A key is a rounded squared distance whose last bits are replaced by a tag, so
// that the least key is that of the nearest row, and the earliest of several.
// Those bits are zeros but in large distances: above 8,000 with 256 rows of two classes.
type masks struct {
	distance, class, farthest uint64
}

func newMasks(rows, classes int) (m masks, classBits int) {
	classBits = bits.Len(uint(classes - 1))
	tagBits := classBits + bits.Len(uint(rows-1))
	return masks{math.MaxInt64 >> tagBits << tagBits, 1<<classBits - 1, math.Float64bits(math.MaxFloat64)}, classBits
}

// Majority returns the commonest of three classes, nearest first, or else the nearest.
func Majority[C comparable](first, second, third C) C {
	if second == third {
		return second
	}
	return first
}

// label sets labels[i] to the majority of the three nearest rows under slopes[i].
// Of fewer rows the nearest decides. There is at least one.
func label(path cpu.Path, labels []uint64, slopes []float64, gaps []gap, m *masks) {
	labels = labels[:len(slopes)]
	if kernel := kernelsOf[path].label; kernel != nil && len(gaps) >= 3 {
		kernel(&labels[0], &slopes[0], len(slopes), &gaps[0].u, len(gaps), &m.distance)
		return
	}
	for i, slope := range slopes {
		first, second, third := m.farthest, m.farthest, m.farthest
		for _, g := range gaps {
			if key := math.Float64bits(math.RoundToEven(math.FMA(slope, g.v, g.u)))&m.distance | g.tag; key < third {
				first, second, third = min(key, first), min(max(key, first), second), max(key, second)
			}
		}
		if len(gaps) < 3 {
			second = first
		}
		labels[i] = Majority(first&m.class, second&m.class, third&m.class)
	}
}
