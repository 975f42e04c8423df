package knn

import (
	"math"
	"slices"

	"whichnorm/internal/matrix"
	"whichnorm/internal/parallel"
	"whichnorm/internal/tile"
)

// A frame moves and scales rows to where float32 holds their gaps best.
type frame struct {
	centre   []float64 // Values of the data itself, so that whole numbers stay whole.
	scale    float64   // A power of two, which rounds nothing.
	logScale float64
}

// typicalGapLog is log2 of the largest gap between two typical rows, once framed.
// It leaves room for the tenth powers of much smaller gaps, and of larger ones.
const typicalGapLog = 7

func newFrame(data *matrix.Dense, rows []int32) frame {
	sample := make([][]float64, min(len(rows), 31))
	for i := range sample {
		sample[i] = data.Row(int(rows[(2*i+1)*len(rows)/(2*len(sample))]))
	}
	f := frame{centre: make([]float64, data.Cols)}
	parallel.Ranges(data.Cols, 256, func(from, to int) {
		column := make([]float64, len(sample))
		for j := from; j < to; j++ {
			for i, row := range sample {
				column[i] = row[j]
			}
			slices.Sort(column)
			f.centre[j] = column[len(column)/2]
		}
	})
	gaps := make([]float64, len(sample))
	for i, row := range sample {
		for j, other := range sample[(i+len(sample)/2)%len(sample)] {
			gaps[i] = max(gaps[i], math.Abs(row[j]-other))
		}
	}
	slices.Sort(gaps)
	_, exponent := math.Frexp(gaps[len(gaps)/2])
	f.logScale = float64(min(max(typicalGapLog-exponent, -1000), 1000))
	f.scale = math.Ldexp(1, int(f.logScale))
	return f
}

// cell returns a value of column j in the frame. Clamping widens no gap.
func (f *frame) cell(value float64, j int) float32 {
	framed := (value - f.centre[j]) * f.scale
	if math.Abs(framed) > tile.MaxCell {
		return f.hugeCell(value, j)
	}
	return float32(framed)
}

func (f *frame) hugeCell(value float64, j int) float32 {
	// The difference itself may have overflowed, but its half cannot.
	framed := (value/2 - f.centre[j]/2) * f.scale * 2
	return float32(min(max(framed, -tile.MaxCell), tile.MaxCell))
}
