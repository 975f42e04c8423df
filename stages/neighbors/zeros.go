package neighbors

import (
	"slices"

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
		row, level := m.Stored(i), 0.0
		if d == metric.Correlation && len(row) == m.Cols {
			level = row[0]
		}
		if !slices.ContainsFunc(row, func(x float64) bool { return x != level }) {
			zeros++
		}
	}
	if zeros > 0 {
		ctx.Notef("under %v %s has no direction, and is at distance 1 from every row; after any scaling, that holds for %d of the %d %s", d, which, zeros, m.Rows, rows)
	}
}
