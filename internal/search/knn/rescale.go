package knn

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/parallel"
)

// A rescaling moves and scales rows to where float32 holds their gaps best.
type rescaling struct {
	centre   []float64 // Values of the data itself, so that whole numbers stay whole.
	scale    float64   // A power of two, which rounds nothing.
	logScale float64
}

// typicalGapLog is log2 of the largest gap between two typical rows, once rescaled.
// It leaves room for the tenth powers of much smaller gaps, and of larger ones.
const typicalGapLog = 7

func newRescaling(ctx context.Context, data *matrix.Dense, rows []int32) rescaling {
	sample := make([][]float64, min(len(rows), 31))
	for i := range sample {
		sample[i] = data.Row(int(rows[(2*i+1)*len(rows)/(2*len(sample))]))
	}
	f := rescaling{centre: make([]float64, data.Cols)}
	parallel.Ranges(ctx, data.Cols, 256, func(from, to int) {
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

// place writes part of a row, from column first on, to every tile.Side-th cell,
// and returns the sum of their squares.
func (f *rescaling) place(cells []float32, part []float64, first int) (square float64) {
	centre := f.centre[first:][:len(part)]
	for j, v := range part {
		rescaled := (v - centre[j]) * f.scale
		cells[j*tile.Side] = float32(rescaled)
		square += float64(rescaled * rescaled)
	}
	if square <= tile.MaxCell*tile.MaxCell {
		return square
	}
	// Clamping widens no gap. A difference may have overflowed, but its half cannot.
	square = 0
	for j, v := range part {
		rescaled := min(max((v/2-centre[j]/2)*f.scale*2, -tile.MaxCell), tile.MaxCell)
		cells[j*tile.Side] = float32(rescaled)
		square += float64(rescaled * rescaled)
	}
	return square
}
