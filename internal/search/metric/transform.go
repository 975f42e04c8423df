package metric

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/gridsum"
)

// A transform makes the row that is measured, and gets zeros or the row itself to write over.
// A sparse row has some unlisted zeros beside the cells that are given, and fill is what they become.
type transform func(to, row []float64, unlisted int, scratch gridsum.Sum) (fill float64)

// toUnit divides by the largest value first. The squares then stay in range, and
// exactly proportional rows become equal. The length must not depend on the order of
// columns, since the distance between nearly parallel rows magnifies its last bit.
func toUnit(unit, row []float64, _ int, squares gridsum.Sum) (fill float64) {
	var bits uint64 // Sizes order as their bits do, and integers need no branch.
	for _, v := range row {
		bits = max(bits, math.Float64bits(v)&^(1<<63))
	}
	largest := math.Float64frombits(bits)
	if largest == 0 {
		return 0
	}
	for j, v := range row {
		unit[j] = v / largest
	}
	return shrink(unit, 0, 0, squares)
}

// roughlyToUnit is toUnit in place, with no care for the last bits. It leaves alone a row whose
// squares are out of range.
func roughlyToUnit(row []float64) (done bool) {
	squares := floats.Dot(row, row)
	if done = squares > foldLow && squares < foldHigh; done {
		floats.Scale(1/math.Sqrt(squares), row)
	}
	return done
}

// shrink gives length 1 to a row whose cells lie within ±1, and returns its new fill.
func shrink(row []float64, fill float64, unlisted int, squares gridsum.Sum) float64 {
	squares.AddSquares(row)
	squares.AddTimes(float64(fill*fill), unlisted)
	factor := 1 / math.Sqrt(squares.Total())
	floats.Scale(factor, row)
	return fill * factor
}

// toCentredUnit puts the row between 0 and 1 first. A large offset then costs the mean no
// digits, and a constant row becomes exactly zeros.
func toCentredUnit(unit, row []float64, unlisted int, scratch gridsum.Sum) (fill float64) {
	low, high := 0.0, 0.0
	if unlisted == 0 && len(row) > 0 {
		low, high = row[0], row[0]
	}
	for _, v := range row {
		low, high = min(low, v), max(high, v)
	}
	if low == high {
		clear(unit)
		return 0
	}
	room := 1.0
	if math.IsInf(high-low, 1) {
		room = 0.5
	}
	low, high = low*room, high*room
	sum := scratch
	for j, v := range row {
		unit[j] = (v*room - low) / (high - low)
		sum.Add(unit[j])
	}
	if unlisted > 0 {
		fill = -low / (high - low)
		sum.AddTimes(fill, unlisted)
	}
	mean := sum.Total() / float64(len(row)+unlisted)
	for j := range unit {
		unit[j] -= mean
	}
	return shrink(unit, fill-mean, unlisted, scratch)
}

// toRootShares gives the square root of each cell's share of the row's total.
func toRootShares(roots, row []float64, _ int, scratch gridsum.Sum) (fill float64) {
	for j, v := range row {
		roots[j] = math.Sqrt(v)
	}
	return toUnit(roots, roots, 0, scratch)
}

func toPresence(present, row []float64, _ int, _ gridsum.Sum) (fill float64) {
	for j, v := range row {
		if v != 0 {
			present[j] = 1
		}
	}
	return 0
}
