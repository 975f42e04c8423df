package cli

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func dimensionsOf(t *testing.T, header string, rows [][]float64, flags string) (values map[string]float64, stderr string) {
	t.Helper()
	records, stderr := runOnNumbers(t, header, rows, "dim "+flags)
	values = make(map[string]float64)
	for _, record := range records[1:] {
		if record[1] != "" {
			values[record[0]] = mustParseFloat(t, record[1])
		}
	}
	return values, stderr
}

func TestDimResistsNearCopiesAndFarRows(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	cube := rowsOf(300, func(int) []float64 { return []float64{r.Float64(), r.Float64(), r.Float64()} })
	nearCopies := func(n int, noise float64) [][]float64 {
		return rowsOf(n, func(i int) []float64 {
			row := slices.Clone(cube[i%len(cube)])
			for j := range row {
				row[j] += noise * r.NormFloat64()
			}
			return row
		})
	}
	clean, _ := dimensionsOf(t, "x,y,z", cube, "")
	for _, tt := range []struct {
		name string
		more [][]float64
		note string
	}{
		{"clean", nil, ""},
		{"a quarter copied", nearCopies(75, 1e-6), "near copies"},
		{"half copied roughly", nearCopies(150, 3e-3), "near copies"},
		{"all measured five times", nearCopies(1200, 1e-4), "near copies"},
		{"a far row", [][]float64{{20, 20, 20}}, "the first is row 301"},
		{"two far cells", [][]float64{{0.5, 5123.5, 0.5}, {0.5, 0.5, -812.5}}, "left out 2 of the rows"},
	} {
		values, stderr := dimensionsOf(t, "x,y,z", slices.Concat(cube, tt.more), "")
		for _, estimator := range []string{"pca-cn", "twonn", "mle", "corrint"} {
			if math.Abs(values[estimator]-clean[estimator]) > 0.2 {
				t.Errorf("%s: %s is %v, and %v on the clean cube", tt.name, estimator, values[estimator], clean[estimator])
			}
		}
		if noted := strings.Contains(stderr, "near copies") || strings.Contains(stderr, "so far away"); noted != (tt.note != "") || !strings.Contains(stderr, tt.note) {
			t.Errorf("%s: the notes are %s", tt.name, stderr)
		}
	}
}

func TestUnscaledDimIgnoresARotation(t *testing.T) {
	// Sines of whole periods are uncorrelated, as principal components are.
	const n, advice = 256, "use --scaling none"
	wave := func(i, periods int) float64 { return math.Sin(2*math.Pi*float64(i*periods)/n + float64(periods)) }
	components := rowsOf(n, func(i int) []float64 { return []float64{2 * wave(i, 7), wave(i, 45), wave(i, 101) / 1000} })
	rotated := rowsOf(n, func(i int) []float64 {
		c := components[i]
		return []float64{0.6*c[0] + 0.8*c[2], c[1], 0.8*c[0] - 0.6*c[2]}
	})
	got, stderr := dimensionsOf(t, "a,b,c", components, "--scaling none")
	want, _ := dimensionsOf(t, "a,b,c", rotated, "--scaling none")
	for _, estimator := range []string{"pca-k", "pca-cn", "twonn", "mle"} {
		if math.Abs(got[estimator]-want[estimator]) > 1e-6 {
			t.Errorf("%s is %v, and %v after a rotation", estimator, got[estimator], want[estimator])
		}
	}
	if got["pca-cn"] != 2 || strings.Contains(stderr, advice) {
		t.Errorf("pca-cn is %v, with the notes %s", got["pca-cn"], stderr)
	}
	if _, stderr := dimensionsOf(t, "a,b,c", components, ""); !strings.Contains(stderr, advice) {
		t.Errorf("components get no advice: %s", stderr)
	}
	if _, stderr := dimensionsOf(t, "a,b,c", rotated, ""); strings.Contains(stderr, advice) {
		t.Errorf("correlated columns are taken for components: %s", stderr)
	}
}
