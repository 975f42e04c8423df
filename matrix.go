package whichnorm

import (
	"context"
	"fmt"
	"math"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/sys/limits"
)

// Matrix is a table of finite numbers, with one row for each item.
type Matrix struct {
	rows, cols int
	float64s   []float64
	float32s   []float32
	// A sparse matrix has one of these instead.
	sparse *matrix.Dense
	fault  error
}

// NewMatrix borrows data, which holds one row after another. Nothing is copied, so
// data must not change while a call or an [Index] uses it. The call that takes the
// matrix checks its shape and cells.
func NewMatrix[T float64 | float32 | uint8](rows, cols int, data []T) Matrix {
	m := Matrix{rows: rows, cols: cols}
	switch data := any(data).(type) {
	case []float64:
		m.float64s = data
	case []float32:
		m.float32s = data
	case []uint8:
		m.float64s = make([]float64, len(data))
		for i, cell := range data {
			m.float64s[i] = float64(cell)
		}
	}
	return m
}

// NewSparseMatrix copies a matrix in compressed sparse row form, as SciPy's csr_matrix holds
// it. Row i has values[j] in column indices[j], for j from indptr[i] up to indptr[i+1], and
// zeros elsewhere. Columns may come in any order, and values for one cell add up. The call
// that takes the matrix reports any fault in it.
func NewSparseMatrix[I int | int32 | int64, T float32 | float64](rows, cols int, indptr, indices []I, values []T) Matrix {
	m := Matrix{rows: rows, cols: cols}
	if m.fault = limits.CheckSparseShape(rows, cols); m.fault != nil {
		return m
	}
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	m.sparse, m.fault = matrix.FromCSR(rows, cols, indptr, indices, wide)
	return m
}

// dense checks the matrix, and returns it with every cell written out.
func (m Matrix) dense(ctx context.Context, leastRows int) (*matrix.Dense, error) {
	rows, err := m.checked(ctx, leastRows)
	if err != nil {
		return nil, err
	}
	if rows, err = rows.Expanded(); err != nil {
		return nil, fmt.Errorf("this analysis needs dense rows, but %w; use fewer of either", err)
	}
	return rows, nil
}

// checked checks the matrix, and returns it as the engine takes it.
func (m Matrix) checked(ctx context.Context, leastRows int) (*matrix.Dense, error) {
	switch cells := len(m.float64s) + len(m.float32s); {
	case m.fault != nil:
		return nil, m.fault
	case m.cols < 1 || m.rows < leastRows || m.rows > math.MaxInt32:
		return nil, fmt.Errorf("a matrix of %d rows and %d columns is given; it needs a column, and from %d to %d rows", m.rows, m.cols, leastRows, math.MaxInt32)
	case m.sparse != nil:
		return m.sparse, knn.CheckFinite(ctx, m.sparse, "row")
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
