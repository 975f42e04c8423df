package compare

import (
	"context"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
)

// fewestSpread is the number of columns from which a weight for each takes most of the
// default search's time.
const fewestSpread = 256

// needlessWeights returns the searches that weigh single columns, if the table is a long
// embedding whose signal is spread over all of them. The learned matrix serves there.
func (c Contest) needlessWeights(ctx context.Context) (dropped Dropped) {
	if m := c.Table.Features; c.NamedLearners || m.Cols < fewestSpread || kindOf(ctx, c.Table) != embeddings || !columnsCorrelate(ctx, m) {
		return nil
	}
	for _, s := range c.Searches {
		if s.Learner == learn.Weights || s.Learner == learn.Discriminant {
			dropped = append(dropped, Entry{Search: s})
		}
	}
	return dropped
}

// columnsCorrelate tells an embedding from a few useful columns among independent noise. It
// reports whether the typical r² of two columns passes that of chance by 1/columns, as it does
// where the rows fill half of the dimensions or fewer. Arranged columns lie in random order,
// so neighbours are a fair sample of the pairs.
func columnsCorrelate(ctx context.Context, m *matrix.Dense) bool {
	z := scale.Fit(ctx, scale.ZScore, m).Apply(ctx, m)
	squares, freedom := make([]float64, m.Cols-1), float64(m.Rows-1)
	for i := range z.Rows {
		row := z.Row(i)
		for j := range squares {
			squares[j] += row[j] * row[j+1] / freedom
		}
	}
	for j, r := range squares {
		squares[j] = r * r
	}
	const medianSquare = 0.455 // Of a standard normal variable.
	const doubt = 1.5          // Keeps the noise of a table with few rows from passing.
	return matrix.Median(squares)/medianSquare > doubt/freedom+1/float64(m.Cols)
}
