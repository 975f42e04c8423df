package verdict

import (
	"cmp"
	"math"
	"slices"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/search/metric"
)

// Setting is one nearest-neighbour model.
type Setting struct {
	Scaling   scale.Method
	Distance  metric.Distance
	K         int
	Reduction string // What comes between the scaling and the distance, such as pca:10, if anything.
}

const defaultK = 5

// Default returns what people use without looking: z-scores, the Euclidean
// distance and five neighbours, or all the other rows where there are fewer.
func Default(rows int) Setting {
	return Setting{Scaling: scale.ZScore, Distance: metric.Norm(2), K: min(defaultK, rows-1)}
}

// Plainer orders settings by how little they depart from the default: first by
// the number of parts that differ, and then by distance, scaling, k and the
// name of the reduction.
func Plainer(a, b Setting) int {
	x, y := a.departures(), b.departures()
	return cmp.Or(slices.Compare(x[:], y[:]), cmp.Compare(a.Distance.P, b.Distance.P), cmp.Compare(b.K, a.K), cmp.Compare(a.Reduction, b.Reduction))
}

func (s Setting) departures() [5]float64 {
	var exponent float64
	if s.Distance.Family == metric.FamilyLp {
		exponent = max(s.Distance.P/2, 2/s.Distance.P)
	}
	scaling := float64(slices.Index([]scale.Method{scale.ZScore, scale.MinMax, scale.None}, s.Scaling))
	k, changed := math.Abs(float64(s.K-defaultK)), 0.0
	for _, differs := range []bool{exponent != 1, scaling != 0, k != 0} {
		if differs {
			changed++
		}
	}
	return [...]float64{changed, float64(s.Distance.Family), exponent, scaling, k}
}
