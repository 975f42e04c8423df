package intake

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// Summary is what new rows need to know of a column of numbers in the first table.
type Summary struct {
	Median float64
	// Extremes holds the values that look like codes, and the least and greatest of the rest.
	Extremes []float64
	Others   int // The number of further values.
}

// summarise overwrites the column.
func summarise(column []float64) *Summary {
	s, plain := new(Summary), emptySpan
	for _, v := range column {
		if isCode(v) {
			s.Extremes = append(s.Extremes, v)
		} else if !math.IsNaN(v) {
			plain.add(v)
			s.Others++
		}
	}
	ends := min(s.Others, 2)
	s.Extremes, s.Others = append(s.Extremes, []float64{plain.low, plain.high}[:ends]...), s.Others-ends
	slices.Sort(s.Extremes)
	s.Median = matrix.Median(column)
	return s
}

// Summarised returns an encoding that needs the first table's Unfilled no longer.
func (e Encoding) Summarised(ctx context.Context, unfilled *matrix.Dense) Encoding {
	e.Features = slices.Clone(e.Features)
	firsts := make([]int, len(e.Features)+1)
	for i, f := range e.Features {
		firsts[i+1] = firsts[i] + f.width()
	}
	var listed []int32
	if unfilled.Sparse != nil {
		listed = unfilled.ColumnCounts()
	}
	parallel.For(ctx, len(e.Features), func(i int) {
		switch f := &e.Features[i]; {
		case f.Levels != nil:
		case listed != nil && 2*int(listed[firsts[i]]) < unfilled.Rows: // Its median is 0, and it has no codes.
			f.Summary = new(Summary)
		default:
			f.Summary = f.summary(unfilled, firsts[i])
		}
	})
	return e
}

// summary finds the feature in column at of the first table's matrix, unless it is summarised.
func (f Feature) summary(unfilled *matrix.Dense, at int) *Summary {
	if f.Summary != nil {
		return f.Summary
	}
	return summarise(unfilled.Column(at))
}

// codesAmong returns the first table's codes, and those of some new values that lie far
// from its own. It overwrites values.
func (f Feature) codesAmong(values []float64, first *Summary) []float64 {
	suspects := slices.DeleteFunc(values, func(v float64) bool { return !isCode(v) })
	return slices.Concat(f.Codes, farCodes(append(suspects, first.Extremes...), first.Others))
}
