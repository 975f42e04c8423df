package eigen

import (
	"context"
	"math"

	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
)

// Components are the principal components of a table X.
type Components struct {
	// Squares holds the first min(rows, columns) eigenvalues of XᵀX, largest first:
	// n-1 times the components' variances. Those that only rounding makes are 0.
	Squares []float64
	table   linalg.View
	gram    *Decomposition
}

// Principal finds the components of a table whose columns have mean 0, from the
// smaller of XᵀX and XXᵀ.
func Principal(ctx context.Context, centered *matrix.Dense) (*Components, error) {
	c := &Components{table: linalg.Of(centered)}
	tall := c.table
	if c.wide() {
		tall = tall.T()
	}
	gram, err := linalg.Gram(ctx, tall)
	if err != nil {
		return nil, err
	}
	if c.gram, err = Decompose(ctx, gram); err != nil {
		return nil, err
	}
	c.Squares = make([]float64, tall.Cols)
	noise := 0x1p-52 * (8 + math.Sqrt(float64(tall.Rows)))
	for i, value := range c.gram.Values {
		if value > noise*c.gram.Values[0] {
			c.Squares[i] = value
		}
	}
	return c, nil
}

func (c *Components) wide() bool { return c.table.Cols > c.table.Rows }

// Scores returns each row's coordinates on the first m components, with arbitrary signs.
func (c *Components) Scores(ctx context.Context, m int) (*matrix.Dense, error) {
	vectors, err := c.gram.Vectors(ctx, m)
	if err != nil {
		return nil, err
	}
	if !c.wide() {
		return linalg.Product(ctx, c.table, linalg.Of(vectors).T())
	}
	scores := matrix.New(c.table.Rows, m)
	for j, square := range c.Squares[:m] {
		length := math.Sqrt(square)
		for i, x := range vectors.Row(j) {
			scores.Data[i*m+j] = x * length
		}
	}
	return scores, nil
}
