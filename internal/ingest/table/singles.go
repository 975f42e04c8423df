package table

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/parallel"
)

// fewestSingles is the number of columns from which every row of float32 values can be
// expected to have a cell of eight or nine digits.
const fewestSingles = 16

// RestoreSingles gives float32 values that were saved as text the bits that they have in a
// binary file. Folds and samples follow from those bits, so the scores would differ otherwise.
func (t *Table) RestoreSingles() {
	m := t.Numbers
	if t.Bare || m.Sparse != nil || m.Cols < fewestSingles {
		return
	}
	isLong := func(v float64) bool { fits, long := spellsSingle(v); return fits && long }
	hasFraction := func(v float64) bool { return v-math.Trunc(v) != 0 && !math.IsNaN(v) }
	spelt := false
	for i := range m.Rows { // Other tables fail in their first rows.
		if row := m.Row(i); slices.ContainsFunc(row, isLong) {
			spelt = true
		} else if slices.ContainsFunc(row, hasFraction) {
			return
		}
	}
	if !spelt {
		return
	}
	const block = 8 // The columns in a cache line.
	single, other := make([]bool, m.Cols), make([]bool, m.Cols)
	parallel.Ranges(context.Background(), m.Cols, block, func(from, to int) {
		for i := range m.Rows {
			for j := from; j < to; j++ {
				if !other[j] {
					fits, long := spellsSingle(m.At(i, j))
					single[j], other[j] = fits && (single[j] || long), !fits
				}
			}
		}
	})
	if lists.Count(single, func(is bool) bool { return is }) < fewestSingles {
		return
	}
	for i := range m.Rows {
		row := m.Row(i)
		for j, v := range row {
			if single[j] && hasFraction(v) {
				row[j] = float64(float32(v))
			}
		}
	}
}

// spellsSingle reports whether v is a float32 rounded to at most nine digits, and whether it
// has over seven. Nearly any shorter number is one, and so is a whole or missing one here.
func spellsSingle(v float64) (fits, long bool) {
	if v = math.Abs(v); !(v > math.Trunc(v)) {
		return true, false
	} else if v < 0x1p-126 {
		return false, false
	}
	scale := math.Pow10(8 - int(float64(math.Ilogb(v))*(math.Ln2/math.Ln10)+100) + 100)
	if v*scale >= 1e9 {
		scale /= 10
	}
	const rounding = 1e-5
	digits := int64(v*scale + 0.5)
	lastPlace := 1.0
	switch {
	case math.Abs(v*scale-float64(digits)) > rounding:
		return false, false
	case digits%100 == 0:
		return true, false
	case digits%10 == 0:
		lastPlace = 10
	}
	return math.Abs(float64(float32(v))*scale-float64(digits)) <= lastPlace/2+rounding, true
}
