package stylometry

import (
	"math"
	"testing"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/metric"
)

// drawSlices returns word frequencies of slices of 500 words, and the rows of five texts.
func drawSlices(n, words int) (rows *matrix.Dense, texts [][]int32) {
	draw := random.New(1, "slices")
	rows, texts = matrix.New(n, words), make([][]int32, 5)
	for i := range n {
		texts[i%5] = append(texts[i%5], int32(i))
		for j := range words {
			rows.Row(i)[j] = math.Floor(draw.ExpFloat64()*20/float64(j+5)) / 500
		}
	}
	return rows, texts
}

func TestMeanDistancesFromCodesMatchTheDefinition(t *testing.T) {
	rows, texts := drawSlices(150, 23)
	for _, p := range []float64{0.01, 0.2, 1.5, 3, 16} {
		m := OfNorm(metric.Norm(p))
		if m.code(rows) == nil {
			t.Fatalf("p = %v uses no codes", p)
		}
		got := m.meanDistances(t.Context(), rows, texts)
		for a := range texts {
			for b := range a {
				want := 0.0
				for _, i := range texts[a] {
					for _, k := range texts[b] {
						sum := 0.0
						for j, x := range rows.Row(int(i)) {
							sum += math.Pow(math.Abs(x-rows.At(int(k), j)), p)
						}
						want += math.Pow(sum/float64(rows.Cols), 1/p) / float64(len(texts[a])*len(texts[b]))
					}
				}
				if !(math.Abs(got.At(a, b)/want-1) < 1e-12) || got.At(b, a) != got.At(a, b) {
					t.Errorf("p = %v: texts %d and %d are %v apart, want %v", p, a, b, got.At(a, b), want)
				}
			}
		}
	}
}

// BenchmarkCliffs times the distances between sliced texts at a fractional p, after p = 1.
func BenchmarkCliffs(b *testing.B) {
	rows, texts := drawSlices(2000, 300)
	run := func(name string, p float64) {
		b.Run("slices/"+name, func(b *testing.B) {
			for b.Loop() {
				OfNorm(metric.Norm(p)).meanDistances(b.Context(), rows, texts)
			}
		})
	}
	run("plain", 1)
	run("l0.2", 0.2)
}
