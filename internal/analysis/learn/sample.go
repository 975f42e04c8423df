package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/data/dataset"
)

// A sample is the scaled rows that one fit reads. Its labels form a matrix Y with one
// cell in each row: 1 in the column of the row's class, or the standardised target in
// the only column. So classes and numbers need one loss.
type sample struct {
	dataset.Table
	classes int
	classOf []int32
	amounts []float32
}

func newSample(t dataset.Table) sample {
	label := t.Labels[0]
	s := sample{t, len(label.Classes), label.ClassOf, slices.Repeat([]float32{1}, len(label.ClassOf))}
	if label.Numeric() {
		mean, sd := stat.PopMeanStdDev(label.Values, nil)
		for i, y := range label.Values {
			if s.amounts[i] = 0; sd > 0 {
				s.amounts[i] = float32((y - mean) / sd)
			}
		}
	}
	return s
}

// startWeights returns, for each feature, the square root of its column's relevance.
// That is the correlation ratio of Y over the column's categories or quantile bins,
// less what chance gives. Every column gets a little, since it may matter with others.
func (s sample) startWeights(b *bins) []float64 {
	const least = 0.05 // Of the largest relevance.
	n, features := len(s.classOf), s.Features.Cols
	sums := make([]float64, (segments+1)*s.classes)
	// between returns the sum of squares of Y's means in some bins, and how many hold rows.
	between := func(binOf func(row int) int) (squares, filled float64) {
		var sizes [segments + 1]float64
		clear(sums)
		for row, class := range s.classOf {
			if bin := binOf(row); bin >= 0 {
				sizes[bin]++
				sums[bin*s.classes+int(class)] += float64(s.amounts[row])
			}
		}
		for bin, size := range sizes {
			for _, sum := range sums[bin*s.classes:][:s.classes] {
				squares += sum * sum / max(size, 1)
			}
			filled += min(size, 1)
		}
		return squares, filled
	}
	centre, _ := between(func(int) int { return 0 })
	total := -centre
	for _, y := range s.amounts {
		total += float64(y * y)
	}
	weights := make([]float64, features)
	for first, width := range s.Columns() {
		squares, freedom := -centre, -1.0
		for j := first; j < first+width; j++ {
			more, filled := between(func(row int) int {
				if width > 1 { // A one-hot feature has one bin: the rows of its category.
					return int(min(s.Features.At(row, j), 1)) - 1
				}
				return b.binOf(row, j)
			})
			squares, freedom = squares+more, freedom+filled
		}
		for j := first; j < first+width && total > 0; j++ {
			weights[j] = math.Sqrt(max(0, squares/total-freedom/float64(n)))
		}
	}
	floor := least*slices.Max(weights) + 1e-9
	for j, relevance := range weights {
		weights[j] = math.Sqrt(relevance + floor)
	}
	return weights
}
