package timeblocks

import (
	"math/rand/v2"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
)

func TestOnlyADriftingTargetIsInflated(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	check := func(name string, r recording, want bool) {
		if got, err := Inflates(t.Context(), r.features, r.label, nil, r.times); got != want || err != nil {
			t.Errorf("%s: got %v and %v for %+v", name, got, err, r.drift(t, nil))
		}
	}
	for _, rows := range []int{300, 3000} {
		drifting := record(random, rows, 0.95, 0)
		drifting.label = dataset.NewTarget("y", record(random, rows, 0.95, 0).features.Column(0))
		check("drifting", drifting, true)
		for _, noise := range []float64{0, 0.1, 0.3, 1} {
			sorted := record(random, rows, 0, 0)
			sorted.features, sorted.times = matrix.SelectColumns(sorted.features, []int{0, 1}), sorted.features.Column(0)
			for i := range sorted.times {
				sorted.times[i] += noise * random.NormFloat64()
			}
			sorted.label = dataset.NewTarget("y", sorted.times)
			check("sorted by the target", sorted, false)
		}
	}
}
