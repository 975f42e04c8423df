package compare

import (
	"math/rand/v2"
	"testing"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
)

func TestWeightsAreLearnedUnlessTheSignalIsSpread(t *testing.T) {
	for _, c := range []struct {
		useful   int // The columns that follow a common factor.
		learners []learn.Method
		dropped  bool
	}{{300, nil, true}, {20, nil, false}, {300, []learn.Method{learn.Weights}, false}} {
		r, m := rand.New(rand.NewPCG(1, 1)), matrix.New(60, 300)
		for i := range m.Rows {
			factor := r.NormFloat64()
			for j := range m.Cols {
				if m.Row(i)[j] = r.NormFloat64(); j < c.useful {
					m.Row(i)[j] += factor
				}
			}
		}
		plan, _ := Options{Measure: score.Accuracy, Learners: c.learners}.Plan()
		dropped, err := Contest{Plan: plan, Table: dataset.Table{Features: m}}.Screen(t.Context())
		if err != nil || dropped.Has(learned(learn.Weights, scale.Rank)) != c.dropped || dropped.Has(learned(learn.Matrix, scale.Mixed)) {
			t.Errorf("%+v drops %v, %v", c, dropped, err)
		}
	}
}
