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
	cells      *matrix.Dense
	fault      error
}

// NewMatrix borrows data, which holds one row after another. Nothing is copied, so
// data must not change while a call or an [Index] uses it. The call that takes the
// matrix checks its shape and cells.
func NewMatrix[T float64 | float32 | uint8](rows, cols int, data []T) Matrix {
	return Matrix{rows: rows, cols: cols, cells: matrix.Borrow(rows, cols, data)}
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
	m.cells, m.fault = matrix.FromCSR(rows, cols, indptr, indices, wide)
	return m
}

// dense checks the matrix, and returns it with every cell written out in float64.
func (m Matrix) dense(ctx context.Context, leastRows int) (*matrix.Dense, error) {
	rows, err := m.checked(ctx, leastRows)
	if err != nil {
		return nil, err
	}
	return rows.Wide(ctx).ExpandedFor("this analysis")
}

// table is dense, but leaves sparse the rows that the command would.
func (m Matrix) table(ctx context.Context, leastRows int) (*matrix.Dense, error) {
	if x := m.cells; x != nil && x.Sparse != nil && matrix.SuitsSparse(x.Rows, x.Cols, len(x.Data)) {
		return m.checked(ctx, leastRows)
	}
	return m.dense(ctx, leastRows)
}

// checked checks the matrix, and returns it as the engine takes it.
func (m Matrix) checked(ctx context.Context, leastRows int) (*matrix.Dense, error) {
	switch {
	case m.fault != nil:
		return nil, m.fault
	case m.cols < 1 || m.rows < leastRows || m.rows > math.MaxInt32:
		return nil, fmt.Errorf("a matrix of %d rows and %d columns is given; it needs a column, and from %d to %d rows", m.rows, m.cols, leastRows, math.MaxInt32)
	}
	if cells := m.cells.Cells(); m.cells.Sparse == nil && (cells/m.cols != m.rows || cells%m.cols != 0) {
		return nil, fmt.Errorf("%d numbers do not make %d rows of %d columns", cells, m.rows, m.cols)
	}
	return m.cells, knn.CheckFinite(ctx, m.cells, "row")
}
