package neighbors

import (
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// noteZeroRows warns of rows that have no direction for an angle to measure. m may be nil.
func noteZeroRows(ctx *task.Context, d metric.Distance, m *matrix.Dense, rows string) {
	if m != nil && m.Sparse != nil && m.Sparse.ColumnFill != nil { // The scaling has moved the zeros.
		return
	}
	zeros, which := 0, "a row of zeros"
	if d == metric.Correlation {
		which = "a constant row"
	}
	for i := 0; m != nil && i < m.Rows; i++ {
		cells, cell := m.Cols, func(j int) float64 { return m.Lookup(i, j) }
		if m.Sparse != nil {
			cells, cell = len(m.Stored(i)), func(j int) float64 { return m.Stored(i)[j] }
		}
		level, j := 0.0, 0
		if d == metric.Correlation && cells == m.Cols {
			level = cell(0)
		}
		for j < cells && cell(j) == level {
			j++
		}
		if j == cells {
			zeros++
		}
	}
	if zeros > 0 {
		ctx.Notef("under %v %s has no direction, and is at distance 1 from every row; after any scaling, that holds for %d of the %d %s", d, which, zeros, m.Rows, rows)
	}
}
