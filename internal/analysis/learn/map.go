package learn

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// A Map is a learned distance, as steps that move a row. It skips those that are nil.
type Map struct {
	Scaler scale.Scaler
	Axes   *Axes         // The row's places on them are appended to it.
	Curves []Curve       // Each cell goes through its own.
	Matrix *matrix.Dense // The row is multiplied by it.
	// Shares says how much of the distance comes from each column of the table. They sum
	// to 1, or to 0 where nothing could be learned.
	Shares []float64
}

// Apply returns the moved rows. Sparse ones stay so under a map that mixes no columns.
func (m *Map) Apply(ctx context.Context, x *matrix.Dense) (*matrix.Dense, error) {
	if x.Sparse != nil && m.Axes == nil && m.Curves != nil {
		return m.Scaler.Apply(ctx, x).Mapped(func(j int32, cell float64) float64 { return m.Curves[j].At(cell) }), nil
	}
	x, err := x.ExpandedFor("this learner")
	if err != nil {
		return nil, err
	}
	columns := max(x.Cols, len(m.Curves))
	if m.Matrix != nil {
		columns = m.Matrix.Cols
	}
	moved := matrix.New(x.Rows, columns)
	// A piece at a time, the steps stay in the cache and need no second table.
	parallel.Ranges(ctx, x.Rows, 256, func(from, to int) {
		if piece, err := m.move(ctx, m.Scaler.Apply(ctx, x.RowRange(from, to))); err == nil {
			copy(moved.Data[from*columns:], piece.Data)
		}
	})
	return moved, ctx.Err()
}

// move takes the steps after the scaling. It may overwrite x.
func (m *Map) move(ctx context.Context, x *matrix.Dense) (_ *matrix.Dense, err error) {
	if m.Matrix != nil {
		return linalg.Product(ctx, linalg.Of(x), linalg.Of(m.Matrix))
	}
	if m.Axes != nil {
		if x, err = m.Axes.appendTo(ctx, x); err != nil {
			return nil, err
		}
	}
	for i := range x.Rows {
		row := x.Row(i)
		for j, curve := range m.Curves {
			row[j] = curve.At(row[j])
		}
	}
	return x, ctx.Err()
}

// columnShares divides the distance between two typical rows among the table's columns.
// What an axis or a column of the matrix adds goes to the features by the variance that
// each brings to it.
func (m *Map) columnShares(ctx context.Context, s sample) ([]float64, error) {
	x := s.Features.RowRange(0, min(s.Features.Rows, 256))
	moved, err := m.move(ctx, x.Clone())
	if err != nil {
		return nil, err
	}
	sizes := make([]float64, moved.Cols)
	for i := 1; i < moved.Rows; i++ {
		for j, cell := range moved.Row(i) {
			if gap := cell - moved.At(i-1, j); m.Matrix != nil {
				sizes[j] += gap * gap
			} else {
				sizes[j] += max(gap, -gap)
			}
		}
	}
	own := make([]float64, x.Cols)
	terms, featureOf, mixing := x, indices.Below[int](x.Cols), m.Matrix
	if m.Matrix == nil {
		sizes = sizes[copy(own, sizes):]
	}
	if m.Axes != nil {
		terms, featureOf, mixing = m.Axes.terms(x), m.Axes.featureOf(x.Cols), m.Axes.Loadings
	}
	variances := make([]float64, terms.Cols)
	for j := range variances {
		variances[j] = stat.PopVariance(terms.Column(j), nil)
	}
	for axis, size := range sizes {
		parts := mixing.Column(axis)
		floats.Mul(parts, parts)
		floats.Mul(parts, variances)
		for j, total := 0, floats.Sum(parts); j < len(parts) && total > 0; j++ {
			own[featureOf[j]] += size * parts[j] / total
		}
	}
	var shares []float64
	for first, width := range s.Columns() {
		shares = append(shares, floats.Sum(own[first:][:width]))
	}
	if total := floats.Sum(shares); total > 0 {
		floats.Scale(1/total, shares)
	}
	return shares, nil
}
