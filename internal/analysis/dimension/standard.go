package dimension

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
)

// Standardize returns what every estimator starts from: the columns that vary, of which
// there may be none. They are scaled, centred, and divided by one number that makes
// their mean variance 1, as that of z-scores is.
func Standardize(ctx context.Context, m *matrix.Dense, scaling scale.Method) *matrix.Dense {
	if scaling != scale.ZScore {
		m = scale.Fit(ctx, scaling, m).Apply(ctx, m)
	}
	scaler := scale.Fit(ctx, scale.ZScore, m)
	if varying := m.VaryingColumns(); len(varying) < m.Cols {
		m = matrix.SelectColumns(m, varying)
		scaler = slices.DeleteFunc(scaler, func(column scale.Column) bool { return column.Unit == 0 })
	}
	if scaling != scale.ZScore {
		deviations := make([]float64, len(scaler))
		for j, column := range scaler {
			deviations[j] = column.Spread / column.Unit / math.Sqrt(float64(len(scaler)))
		}
		common := floats.Norm(deviations, 2)
		for j := range scaler {
			scaler[j].Spread = common * scaler[j].Unit
		}
	}
	return scaler.Apply(ctx, m)
}
