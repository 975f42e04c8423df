package knn

import (
	"context"
	"math"
	"slices"
	"sync"

	"whichnorm/internal/search/term"
	"whichnorm/internal/search/tile"
)

// A column is faint where its gaps are too small for the filters' tables, as when
// min-max scaling meets a fill value such as 9.97e36. At a small p they count all the
// same: 1e-37 to the power 0.01 is 0.43. Such a column is lifted by a power of two, and
// its terms get the weight that undoes this.
const (
	faintGapLog = -24  // Typical gaps below this power of two, once rescaled, are faint.
	liftStep    = 8    // Columns with one lift share their tables.
	leastWeight = 1e-4 // Lighter terms are within the filter's own error.
	mostScale   = 900  // Up to this power of two, the rounding of subnormal cells stays unseen.
)

// liftFaintColumns returns an estimator that sees faint columns, or s where none counts.
// The slots of its index are those of s.
func (s *estimator) liftFaintColumns(ctx context.Context) *estimator {
	p := s.filter.P
	if term.Of(p) != term.Power || math.Exp2(p*faintGapLog) < leastWeight || s.unlifted != nil {
		return s
	}
	lifts, weights := make([]int, s.columns()), slices.Repeat([]float64{1}, s.columns())
	for j := range lifts {
		lift := s.liftOf(j)
		if weight := math.Exp2(-p * float64(lift)); weight >= leastWeight {
			lifts[j], weights[j] = lift, weight
		}
	}
	if slices.Max(lifts) == 0 {
		return s
	}
	x := *s.index
	x.known = s.lift(s.known, lifts)
	if x.queries = x.known; !s.leavesOneOut() {
		x.queries = s.lift(s.queries, lifts)
	}
	x.root = sync.OnceValue(func() *node { return newTree(ctx, x.known) })
	lifted := x.estimatorWith(s.distance, p)
	lifted.filter, lifted.unlifted = lifted.filter.Weighted(weights), s.index
	return lifted
}

// liftOf returns the power of two that brings a faint column's gaps to about 1, and 0 for another.
func (x *index) liftOf(column int) int {
	const sampledSlots = 32
	var gaps []float64
	for slot := 0; slot < len(x.known.rows) && x.known.rows[slot] >= 0; slot += 1 + len(x.known.rows)/sampledSlots {
		if gap := math.Abs(x.known.data.At(int(x.known.rows[slot]), column) - x.rescaling.centre[column]); gap > 0 {
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) == 0 {
		return 0
	}
	slices.Sort(gaps)
	_, log := math.Frexp(gaps[len(gaps)/2])
	if rescaled := log + int(x.rescaling.logScale); rescaled < faintGapLog && -log < mostScale {
		return -rescaled / liftStep * liftStep
	}
	return 0
}

// lift returns a copy of a layout with its columns' cells times these powers of two.
func (x *index) lift(l *layout, lifts []int) *layout {
	lifted := *l
	lifted.cells = slices.Clone(l.cells)
	for j, lift := range lifts {
		if lift == 0 {
			continue
		}
		var cell float32 // Padding repeats the last row.
		for slot, row := range l.rows {
			if row >= 0 { // A difference could overflow, but its half cannot.
				moved := math.Ldexp(l.data.At(int(row), j)/2-x.rescaling.centre[j]/2, 1+int(x.rescaling.logScale)+lift)
				cell = float32(min(max(moved, -tile.MaxCell), tile.MaxCell))
			}
			lifted.block(slot / tile.Side)[j*tile.Side+slot%tile.Side] = cell
		}
	}
	return &lifted
}
