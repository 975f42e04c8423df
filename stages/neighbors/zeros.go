package neighbors

import (
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// noteZeroRows warns of rows that have no direction for an angle to measure. m may be nil.
func noteZeroRows(ctx *task.Context, d metric.Distance, m *matrix.Dense, rows string) {
	zeros := 0
	for i := 0; m != nil && i < m.Rows; i++ {
		if !slices.ContainsFunc(m.Row(i), func(x float64) bool { return x != 0 }) {
			zeros++
		}
	}
	if zeros > 0 {
		ctx.Notef("under %v a row of zeros has no direction, and is at distance 1 from every row; after any scaling, that holds for %d of the %d %s", d, zeros, m.Rows, rows)
	}
}
