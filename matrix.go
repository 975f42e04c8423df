package whichnorm

import (
	"context"
	"fmt"
	"math"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
)

// Matrix is a table of finite numbers, with one row for each item.
type Matrix struct {
	rows, cols int
	float64s   []float64
	float32s   []float32
}

// NewMatrix borrows data, which holds one row after another. Nothing is copied, so
// data must not change while a call or an [Index] uses it. The call that takes the
// matrix checks its shape and cells.
func NewMatrix[T float32 | float64](rows, cols int, data []T) Matrix {
	m := Matrix{rows: rows, cols: cols}
	switch data := any(data).(type) {
	case []float64:
		m.float64s = data
	case []float32:
		m.float32s = data
	}
	return m
}

// dense checks the matrix, and returns it as the engine takes it.
func (m Matrix) dense(ctx context.Context, leastRows int) (*matrix.Dense, error) {
	switch cells := len(m.float64s) + len(m.float32s); {
	case m.cols < 1 || m.rows < leastRows || m.rows > math.MaxInt32:
		return nil, fmt.Errorf("a matrix of %d rows and %d columns is given; it needs a column, and from %d to %d rows", m.rows, m.cols, leastRows, math.MaxInt32)
	case cells/m.cols != m.rows || cells%m.cols != 0:
		return nil, fmt.Errorf("%d numbers do not make %d rows of %d columns", cells, m.rows, m.cols)
	}
	dense := &matrix.Dense{Rows: m.rows, Cols: m.cols, Data: m.float64s}
	if m.float32s != nil {
		dense = matrix.New(m.rows, m.cols)
		for i, cell := range m.float32s {
			dense.Data[i] = float64(cell)
		}
	}
	return dense, knn.CheckFinite(ctx, dense, "row")
}
