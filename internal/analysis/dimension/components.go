package dimension

import (
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/matrix"
)

// LooksLikeComponents reports whether a table's columns seem to be principal
// components: they are named so, or the first ones are uncorrelated and fall in variance.
func LooksLikeComponents(m *matrix.Dense, names []string) bool {
	named := regexp.MustCompile(`(?i)^(pca?|comp(onent)?|principal.?component)[ ._-]?\d+$`)
	if len(names) > 1 && !slices.ContainsFunc(names, func(name string) bool { return !named.MatchString(name) }) {
		return true
	}
	const most = 10
	columns, variances := make([][]float64, min(m.Cols, most)), make([]float64, min(m.Cols, most))
	if len(columns) < 2 {
		return false
	}
	// Components that were fitted to other rows are uncorrelated and in order only up to
	// chance, which says little of a few columns.
	chance := 1e-3
	if len(columns) == most {
		chance = min(0.2, 4/math.Sqrt(float64(m.Rows)))
	}
	for j := range columns {
		columns[j] = m.Column(j)
		if variances[j] = stat.Variance(columns[j], nil); j > 0 && variances[j] > variances[j-1]*(1+2*chance) {
			return false
		}
		for _, earlier := range columns[:j] {
			if math.Abs(stat.Correlation(earlier, columns[j], nil)) > chance {
				return false
			}
		}
	}
	return variances[0] > 2*variances[len(variances)-1]
}
