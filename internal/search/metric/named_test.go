package metric

import (
	"context"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
)

func between(t rapid.TB, d Distance, rows *matrix.Dense) float64 {
	rows, err := d.Prepare(context.Background(), rows)
	if err != nil {
		t.Fatal(err)
	}
	m, key := NewMeasure(d, cpu.Best), make([]Key, 1)
	m.KeysFrom(key, rows, 0, rows, []int32{1})
	return m.Distance(key[0])
}

// textbook has SciPy's formulas. They give NaN where it has no value.
func textbook(a, b []float64) map[Distance]float64 {
	sum := func(term func(x, y float64) float64) (total float64) {
		for j := range a {
			total += term(a[j], b[j])
		}
		return total
	}
	n, sumA, sumB := float64(len(a)), sum(func(x, _ float64) float64 { return x }), sum(func(_, y float64) float64 { return y })
	return map[Distance]float64{
		Correlation: 1 - sum(func(x, y float64) float64 { return (x - sumA/n) * (y - sumB/n) })/
			math.Sqrt(sum(func(x, _ float64) float64 { return math.Pow(x-sumA/n, 2) })*sum(func(_, y float64) float64 { return math.Pow(y-sumB/n, 2) })),
		Jaccard:    1 - sum(func(x, y float64) float64 { return min(x, y, 1) })/sum(func(x, y float64) float64 { return min(x+y, 1) }),
		BrayCurtis: sum(func(x, y float64) float64 { return math.Abs(x - y) }) / (sumA + sumB),
		Hellinger:  math.Sqrt(sum(func(x, y float64) float64 { return math.Pow(math.Sqrt(x/sumA)-math.Sqrt(y/sumB), 2) }) / 2),
	}
}

func TestNamedDistancesMatchTheirFormulas(t *testing.T) {
	undefined := map[Distance]float64{Correlation: 1, Jaccard: 0, BrayCurtis: 0, Hellinger: 1}
	rapid.Check(t, func(t *rapid.T) {
		counts := matrix.New(2, rapid.IntRange(1, 20).Draw(t, "columns"))
		scaled, exponent := counts.Blank(), rapid.SampledFrom([]int{0, 0, -1000, 1000}).Draw(t, "exponent")
		for i := range counts.Data {
			counts.Data[i] = float64(rapid.IntRange(0, 9).Draw(t, "count"))
			scaled.Data[i] = math.Ldexp(counts.Data[i], exponent)
		}
		for d, want := range textbook(counts.Row(0), counts.Row(1)) {
			if math.IsNaN(want) {
				want = undefined[d]
			}
			if dense, sparse := between(t, d, scaled), between(t, d, scaled.Compressed(nil)); !(math.Abs(dense-want) < 1e-13 && math.Abs(sparse-want) < 1e-13) {
				t.Fatalf("%v is %v, and %v between sparse rows; want %v", d, dense, sparse, want)
			}
		}
	})
}

func TestCorrelationIgnoresOffsetsOfAnySize(t *testing.T) {
	for _, c := range []struct {
		row  []float64
		want float64
	}{{[]float64{1e15 + 1, 1e15 + 2, 1e15 + 4}, 0}, {[]float64{1.5e308, 0.5e308, -1.5e308}, 2}, {[]float64{0.1, 0.1, 0.1}, 1}} {
		if got := between(t, Correlation, matrix.FromRows([][]float64{{1, 2, 4}, c.row})); !(math.Abs(got-c.want) <= 1e-14*c.want) {
			t.Errorf("%v is at %v, want %v", c.row, got, c.want)
		}
	}
}

func TestANegativeRowIsNamed(t *testing.T) {
	rows := matrix.FromRows([][]float64{{0, 1}, {0, 0}, {2, -1.5}})
	for _, d := range []Distance{MinMax, Jaccard, BrayCurtis, Hellinger} {
		for _, m := range []*matrix.Dense{rows, rows.Compressed(nil)} {
			if _, err := d.Prepare(t.Context(), m); err == nil || !strings.Contains(err.Error(), "row 3 has -1.5") {
				t.Errorf("%v gives %v", d, err)
			}
		}
	}
}
