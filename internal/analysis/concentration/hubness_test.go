package concentration

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// oracle takes whole-numbered rows, whose ties are exact.
func hubnessOracle(m *matrix.Dense, p float64) float64 {
	counts := make([]float64, m.Rows)
	for i := range m.Rows {
		distances := make([]float64, m.Rows)
		for j := range distances {
			distances[j] = floats.Distance(m.Row(i), m.Row(j), p)
		}
		distances[i] = math.Inf(1)
		sorted := slices.Sorted(slices.Values(distances))
		edge := sorted[min(HubnessK, m.Rows-1)-1]
		nearer, tied := slices.Index(sorted, edge), floats.Count(func(d float64) bool { return d == edge }, sorted)
		for j, d := range distances {
			if d <= edge {
				counts[j]++
			}
			if d == edge {
				counts[j] -= 1 - min(1, float64(HubnessK-nearer)/float64(tied))
			}
		}
	}
	if floats.Max(counts)-floats.Min(counts) < 1e-9 {
		return math.NaN()
	}
	return stat.Moment(3, counts, nil) / math.Pow(stat.Moment(2, counts, nil), 1.5)
}

func TestHubnessSharesTies(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, tt := range []struct{ rows, columns, values int }{{200, 20, 1000}, {200, 9, 2}, {300, 2, 2}, {60, 3, 1}, {12, 3, 50}, {2, 1, 50}} {
		m := matrix.New(tt.rows, tt.columns)
		for i := range m.Data {
			m.Data[i] = float64(r.IntN(tt.values))
		}
		for _, p := range []float64{1, math.Inf(1)} {
			problem := knn.Problem{Rows: m}
			lists, err := knn.Search(t.Context(), problem, []metric.Distance{metric.Norm(p)}, HubnessK+4, knn.Options{})
			if err != nil {
				t.Fatal(err)
			}
			got, ok, err := Hubness(t.Context(), lists[0], problem, HubnessK)
			if want := hubnessOracle(m, p); err != nil || ok == math.IsNaN(want) || math.Abs(got-want) > 1e-5 {
				t.Errorf("%v, p = %v: got %v, %v, %v; want %v", tt, p, got, ok, err, want)
			}
		}
	}
}
