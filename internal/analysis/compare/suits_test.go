package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

func TestTheDefaultSearchSuitsTheTable(t *testing.T) {
	plan, err := Options{Measure: score.Accuracy}.Plan()
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 1))
	forCounts := []metric.Distance{metric.Cosine, metric.Hellinger, metric.BrayCurtis}
	for name, c := range map[string]struct {
		cell func(column int) float64
		want []metric.Distance
	}{
		"presences":      {func(int) float64 { return float64(r.IntN(2)) }, []metric.Distance{metric.Cosine, metric.Jaccard}},
		"counts":         {func(int) float64 { return float64(r.IntN(9)) }, forCounts},
		"mostly zeros":   {func(int) float64 { return float64(r.IntN(5)/4) * r.Float64() }, forCounts},
		"embeddings":     {func(j int) float64 { return r.NormFloat64() * float64(1+j/59*100) }, []metric.Distance{metric.Cosine, metric.Cosine, metric.Correlation}},
		"unlike columns": {func(j int) float64 { return r.NormFloat64() * math.Pow10(j%3) }, []metric.Distance{metric.Cosine}},
		"lengths":        {func(int) float64 { return r.ExpFloat64() }, []metric.Distance{metric.Cosine}},
	} {
		m := matrix.New(30, 60)
		for at := range m.Data {
			m.Data[at] = c.cell(at % m.Cols)
		}
		dropped, err := Contest{Plan: plan, Table: dataset.Table{Features: m}}.Screen(t.Context())
		var named []metric.Distance
		for _, s := range plan.Searches {
			if s.Distance.Exponent() == nil && !dropped.Has(s) {
				named = append(named, s.Distance)
			}
		}
		if err != nil || !slices.Equal(named, c.want) {
			t.Errorf("%s get %v, %v; want %v", name, named, err, c.want)
		}
	}
}
