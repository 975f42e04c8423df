package pca

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
)

// An eigenvalue of a Gram matrix is known only to a share of the largest. So where a few
// components dwarf the rest, as an unscaled Unix time does, they are taken out of the table
// and the rest are found again from what is left.
const (
	trusted = 1e-6 // The share of the largest eigenvalue down to which one has ten digits.
	faint   = 1e-8 // The share below which it has too few.
	// maxDominant bounds the components that are taken out, at five passes each.
	maxDominant = 32
	// exhausted is the share of a column's length below which what is left of it is rounding.
	exhausted = 1e-14
)

// dominant returns the number of trusted components, if fainter ones need finding again.
func (m *Model) dominant(x *matrix.Dense) int {
	count := slices.IndexFunc(m.Shares, func(share float64) bool { return share < trusted*m.Shares[0] })
	if count < 0 {
		count = len(m.Shares)
	}
	if count == 0 || count > maxDominant {
		return 0
	}
	if m.Shares[len(m.Shares)-1] < faint*m.Shares[0] || m.dropped && hasFaintColumn(x) {
		return min(count, m.Axes.Rows)
	}
	return 0
}

// hasFaintColumn tells components that were lost in rounding from those that a table lacks.
func hasFaintColumn(x *matrix.Dense) bool {
	low, reaches := x.Bounds(0, x.Rows)
	for j, first := range x.Row(0) {
		reaches[j] = max(reaches[j]-first, first-low[j])
	}
	least := math.Sqrt(faint) * slices.Max(reaches)
	return slices.ContainsFunc(reaches, func(reach float64) bool { return reach > 0 && reach < least })
}

// refine replaces the components after the dominant ones, and leaves dims axes.
func (m *Model) refine(ctx context.Context, x *matrix.Dense, dims int) error {
	rest, floors := matrix.New(x.Rows, x.Cols), make([]float64, x.Cols)
	prepared := m.prepare(ctx, x)
	for i := range x.Rows {
		floats.SubTo(rest.Row(i), prepared.Row(i), m.Remaining)
		for j, cell := range x.Row(i) {
			floor := exhausted * cell * m.Unit
			floors[j] += floor * floor
		}
	}
	var axes [][]float64
	var variances, shares []float64
	for part, unit, left := m, 1.0, 1.0; ; unit = m.Unit {
		count := part.dominant(rest)
		last := count == 0 || len(axes) >= maxDominant
		if last {
			count = len(part.Variances)
		}
		for k, variance := range part.Variances[:count] {
			variances = append(variances, variance/unit/unit)
			shares = append(shares, part.Shares[k]*left)
			if k >= part.Axes.Rows {
				continue
			}
			axis := part.Axes.Row(k)
			if !last {
				axis = deflate(rest, axis)
			}
			// A faint axis's tiny entry on a wide column counts in its scores, and follows from this.
			for _, earlier := range axes {
				floats.AddScaled(axis, -floats.Dot(axis, earlier), earlier)
			}
			axes = append(axes, normalize(axis))
		}
		if last || !clearExhausted(rest, floors) {
			break
		}
		var err error
		if part, err = fitOnce(ctx, rest, max(1, dims-len(axes))); err != nil {
			return err
		}
		left = part.squares / part.Unit / part.Unit / m.squares
	}
	m.Variances, m.Shares, m.Axes = variances, shares, matrix.FromRows(axes[:min(dims, len(axes))])
	return nil
}

// deflate regresses each column on the scores of an axis, and leaves the residuals in x.
// The slopes that it returns are that axis again, with every entry accurate however small.
func deflate(x *matrix.Dense, axis []float64) []float64 {
	scores, slopes := make([]float64, x.Rows), make([]float64, x.Cols)
	for i := range scores {
		scores[i] = floats.Dot(x.Row(i), axis)
	}
	squares := floats.Dot(scores, scores)
	for range 2 { // The second round takes out what rounding left of the first.
		step := make([]float64, x.Cols)
		for i, score := range scores {
			floats.AddScaled(step, score/squares, x.Row(i))
		}
		for i, score := range scores {
			floats.AddScaled(x.Row(i), -score, step)
		}
		floats.Add(slopes, step)
	}
	return slopes
}

// clearExhausted zeroes the columns whose sum of squares is down to their floor, and
// reports whether any other is left.
func clearExhausted(x *matrix.Dense, floors []float64) (anyLeft bool) {
	keep := make([]float64, x.Cols)
	for i := range x.Rows {
		for j, cell := range x.Row(i) {
			keep[j] += cell * cell
		}
	}
	for j, squares := range keep {
		if keep[j] = 0; squares > floors[j] {
			keep[j], anyLeft = 1, true
		}
	}
	for i := range x.Rows {
		floats.Mul(x.Row(i), keep)
	}
	return anyLeft
}
