package whichnorm

import (
	"context"
	"math"

	"whichnorm/internal/analysis/dimension"
	"whichnorm/internal/data/scale"
)

// Estimate is one estimator's idea of a table's intrinsic dimension.
type Estimate struct {
	// Estimator is attributes, pca-k, pca-bs, pca-cn, sepd, fracd, twonn, mle, corrint or dme.
	Estimator string
	Value     float64 // NaN where the estimator is undefined on the table.
	Note      string  // Why there is no value, or why it is doubtful.
}

// Dimension estimates in ten ways how many independent directions the rows of x vary
// in. It z-scores the columns, and leaves out any row so far away that it would
// outweigh all the others. The last five estimators count copies and near copies once.
func Dimension(ctx context.Context, x Matrix) ([]Estimate, error) {
	return guard(ctx, func() ([]Estimate, error) {
		rows, err := x.dense(ctx, 1)
		if err != nil {
			return nil, err
		}
		found, err := dimension.All(ctx, rows, scale.ZScore)
		estimates := make([]Estimate, len(found))
		for i, e := range found {
			estimates[i] = Estimate{Estimator: e.Estimator, Value: math.NaN()}
			if e.Value != nil {
				estimates[i].Value = *e.Value
			}
			if e.Note != nil {
				estimates[i].Note = *e.Note
			}
		}
		return estimates, err
	})
}
