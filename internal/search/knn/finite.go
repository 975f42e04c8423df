package knn

import (
	"context"
	"fmt"

	"whichnorm/internal/numeric/matrix"
)

// CheckFinite names the first cell that is NaN or infinite. No bound holds for such a
// cell, so a search would never prove its lists.
func CheckFinite(ctx context.Context, m *matrix.Dense, rowName string) error {
	if m == nil {
		return nil
	}
	at := m.FirstNonFinite(ctx)
	if at < 0 {
		return nil
	}
	row, column := m.Place(at)
	return fmt.Errorf("%s %d, column %d holds %v, so no distance to it exists; fill the cell or leave the column out",
		rowName, row+1, column+1, m.Lookup(row, column))
}
