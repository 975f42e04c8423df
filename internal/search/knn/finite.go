package knn

import (
	"cmp"
	"context"
	"fmt"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// CheckFinite names the first cell that is NaN or infinite. No bound holds for such a
// cell, so a search would never prove its lists.
func CheckFinite(ctx context.Context, m *matrix.Dense, rowName string) error {
	if m == nil {
		return nil
	}
	const piece = 1 << 17
	errs := make([]error, len(m.Data)/piece+1)
	parallel.Ranges(ctx, len(m.Data), piece, func(from, to int) {
		for i, cell := range m.Data[from:to] {
			if cell-cell != 0 {
				row, column := m.Place(from + i)
				errs[from/piece] = fmt.Errorf("%s %d, column %d holds %v, so no distance to it exists; fill the cell or leave the column out",
					rowName, row+1, column+1, cell)
				return
			}
		}
	})
	return cmp.Or(errs...)
}
