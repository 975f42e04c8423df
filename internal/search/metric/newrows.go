package metric

import (
	"context"

	"whichnorm/internal/numeric/matrix"
)

// PrepareNew is Prepare for new rows, which may lie outside the range of the known ones
// and are never refused for it. Under the minmax distance a negative value counts as 0.
func (d Distance) PrepareNew(ctx context.Context, m *matrix.Dense) (*matrix.Dense, error) {
	if d != MinMax {
		return d.Prepare(ctx, m)
	}
	clipped := matrix.New(m.Rows, m.Cols)
	for i, v := range m.Data {
		clipped.Data[i] = max(v, 0)
	}
	return clipped, nil
}
