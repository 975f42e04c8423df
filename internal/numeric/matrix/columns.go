package matrix

import (
	"math"
	"slices"
)

// VaryingColumns returns the columns that hold two different numbers. It skips missing (NaN) cells.
func (m *Dense) VaryingColumns() (varying []int) {
	for j := range m.Cols {
		first := math.NaN()
		for i := range m.Rows {
			if x := m.At(i, j); math.IsNaN(first) {
				first = x
			} else if x != first && !math.IsNaN(x) {
				varying = append(varying, j)
				break
			}
		}
	}
	return varying
}

// Bounds returns each column's least and greatest cell over rows from to to-1. It skips
// missing (NaN) cells.
func (m *Dense) Bounds(from, to int) (low, high []float64) {
	// Short rows are taken several at a time, as one long row.
	batch := 1 + min(256/(m.Cols+1), (to-from)/64)
	cells := make([]float64, batch*m.Cols)
	low, high = slices.Repeat([]float64{math.Inf(1)}, len(cells)), slices.Repeat([]float64{math.Inf(-1)}, len(cells))
	for i := from; i < to; i += batch {
		part := cells[:min(batch, to-i)*m.Cols]
		m.CopyRows(part, i)
		enclose(low, high, part)
	}
	for at := m.Cols; at < len(cells); at++ {
		low[at%m.Cols], high[at%m.Cols] = min(low[at%m.Cols], low[at]), max(high[at%m.Cols], high[at])
	}
	return low[:m.Cols:m.Cols], high[:m.Cols:m.Cols]
}

// enclose moves each pair of bounds out to its cell.
func enclose(low, high, cells []float64) {
	done := 0
	if encloseFours != nil && len(cells) >= 4 {
		encloseFours(&low[0], &high[0], &cells[0], len(cells)/4)
		done = len(cells) / 4 * 4
	}
	for j := done; j < len(cells); j++ {
		if cells[j] < low[j] {
			low[j] = cells[j]
		}
		if cells[j] > high[j] {
			high[j] = cells[j]
		}
	}
}
