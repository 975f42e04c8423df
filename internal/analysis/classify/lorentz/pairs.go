// Package lorentz is the Lorentzian distance classifier for multiple features
// (LDCMF) of Kerimbekov and Bilge, and its Euclidean control. It picks the pairs of
// columns that separate the classes best, labels a row on each pair by its three
// nearest training rows, and lets the pairs vote.
package lorentz

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
)

// MaxPairs is the number of pairs that may vote.
const MaxPairs = 20

// A Pair is two columns, I < J, and their separation of the classes.
type Pair struct {
	I, J  int
	Score float64
}

// SelectPairs returns the best MaxPairs pairs by trace(Sw⁻¹ Sm), where Sm is the
// rows' covariance and Sw the mean covariance within classes, weighted by their
// sizes (FSLS). A singular Sw scores 0, and equal scores keep the columns' order.
// The paper's Lorentzian product flips the sign of both matrices, and so cancels.
func SelectPairs(ctx context.Context, train split.Rows) ([]Pair, error) {
	within, between := deviations(train)
	withinSquares, betweenSquares := columnSquares(within), columnSquares(between)
	for j, squares := range withinSquares {
		if squares < 1e-20*betweenSquares[j] { // The rounding of the class means.
			withinSquares[j] = 0
		}
	}
	// The scatter matrices are made a few rows at a time, so memory is linear in the columns.
	const blockRows = 48
	d := train.Cols
	sw, sb := matrix.New(min(blockRows, d), d), matrix.New(min(blockRows, d), d)
	scatter := func(dst, m *matrix.Dense, from, to int) error {
		clear(dst.Data)
		return linalg.AddProduct(ctx, linalg.Of(dst).RowRange(0, to-from).ColRange(from, d), linalg.Of(m).ColRange(from, to).T(), linalg.Of(m).ColRange(from, d))
	}
	var best []Pair
	toBeat := -1.0
	for from := 0; from < d; from += blockRows {
		to := min(d, from+blockRows)
		if err := scatter(sw, within, from, to); err != nil {
			return nil, err
		}
		if err := scatter(sb, between, from, to); err != nil {
			return nil, err
		}
		for i := from; i < to; i++ {
			w, b, wi, bi := sw.Row(i-from), sb.Row(i-from), withinSquares[i], betweenSquares[i]
			for j := i + 1; j < d; j++ {
				// Sm = Sw + Sb, so the trace is 2 + trace(Sw⁻¹ Sb).
				var score float64
				product := float64(wi * withinSquares[j])
				if determinant := product - float64(w[j]*w[j]); product > 0 && determinant > 1e-12*product {
					score = 2 + (float64(withinSquares[j]*bi)+float64(wi*betweenSquares[j])-float64(2*w[j]*b[j]))/determinant
				}
				if score > toBeat {
					place := len(best)
					for place > 0 && best[place-1].Score < score {
						place--
					}
					if best = slices.Insert(best, place, Pair{i, j, score}); len(best) >= MaxPairs {
						best, toBeat = best[:MaxPairs], best[MaxPairs-1].Score
					}
				}
			}
		}
	}
	return best, nil
}

// deviations returns the matrices whose Gram matrices are the scatter within and
// between classes.
func deviations(train split.Rows) (within, between *matrix.Dense) {
	means, sizes := train.ClassMeans()
	within = matrix.New(train.Rows, train.Cols)
	for i, class := range train.ClassOf {
		floats.SubTo(within.Row(i), train.Row(i), means.Row(int(class)))
	}
	between = means // The rows are z-scored, so their overall mean is 0.
	for class, size := range sizes {
		floats.Scale(math.Sqrt(float64(size)), between.Row(class))
	}
	return within, between
}

func columnSquares(m *matrix.Dense) []float64 {
	squares := make([]float64, m.Cols)
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			squares[j] += float64(x * x)
		}
	}
	return squares
}
