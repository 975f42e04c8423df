package dim

import (
	"slices"

	"whichnorm/internal/matrix"
	"whichnorm/internal/scale"
)

// Standardize returns what every estimator starts from: the z-scores of the
// columns that vary. There may be none.
func Standardize(m *matrix.Dense) *matrix.Dense {
	scaler := scale.Fit(scale.ZScore, m)
	var varying []int
	for j, column := range scaler {
		if column.Unit != 0 {
			varying = append(varying, j)
		}
	}
	if len(varying) == m.Cols {
		return scaler.Apply(m)
	}
	scaler = slices.DeleteFunc(scaler, func(column scale.Column) bool { return column.Unit == 0 })
	return scaler.Apply(matrix.SelectColumns(m, varying))
}
