package reduce

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"whichnorm/fetch"
	"whichnorm/fetch/catalog"
	"whichnorm/internal/analysis/reduce/mds"
	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

// The values here come from an independent implementation of the definitions.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wine returns the z-scored rows, their classes, and the first class against the rest.
func wine(t *testing.T) (x *matrix.Dense, classes, first Response) {
	set := must(fetch.Client{}.Get(t.Context(), must(catalog.Find("embedded:wine"))))
	classes.Label = set.Labels[0]
	first.Numbers = must(classes.Targets()).Column(0)
	return scale.Fit(t.Context(), scale.ZScore, set.Features).Apply(t.Context(), set.Features), classes, first
}

func fit(t *testing.T, method string, x *matrix.Dense, response Response) *Model {
	var options Options
	if err := options.UnmarshalText([]byte(method)); err != nil {
		t.Fatal(err)
	}
	return must(Fit(t.Context(), options, x, response))
}

func near(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if len(got) < len(want) || !(floats.Distance(got[:len(want)], want, 1) <= 1e-6*float64(len(want))) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func fromOne(columns []int) string {
	numbers := make([]int, len(columns))
	for i, column := range columns {
		numbers[i] = column + 1
	}
	return fmt.Sprint(numbers)
}

func TestPCAOfWine(t *testing.T) {
	x, _, first := wine(t)
	m := fit(t, "pca:13", x, Response{})
	scores := must(m.Apply(t.Context(), x))
	r2 := pca.Regress(scores, must(first.Targets()))
	near(t, "variances", m.Components.Variances, 4.705850, 2.496974, 1.446072)
	near(t, "scores", scores.Row(0), 3.307421, 1.439402, -0.165273)
	near(t, "R²", r2, 0.549009, 0.186007, 0.008728)
	near(t, "total R²", []float64{floats.Sum(r2), fit(t, "forward:13", x, first).Selection.R2}, 0.867322, 0.867322)
}

func describe(all []Group) string {
	var texts []string
	for _, g := range all {
		texts = append(texts, fmt.Sprintf("%d of %s", g.Representative+1, fromOne(g.Columns)))
	}
	return strings.Join(texts, ", ")
}

func TestGroupsOfWine(t *testing.T) {
	x, _, _ := wine(t)
	for _, tt := range []struct {
		method, groups string
		numbers        []float64
	}{
		{"factors", "7 of [2 6 7 8 9 11 12 13], 10 of [1 5 10], 3 of [3 4]", []float64{4.293297, 1.704166, 1.443367}},
		{"cluster:4", "1 of [1 10 13], 7 of [2 6 7 8 9 11 12], 3 of [3 4], 5 of [5]", []float64{0.135436, 0.256428, 0.356280}},
		{"cluster-spearman:4", "1 of [1 5 10 13], 2 of [2 11], 3 of [3 4], 7 of [6 7 8 9 12]", []float64{0.120596, 0.285630, 0.349653}},
	} {
		m := fit(t, tt.method, x, Response{})
		if got := describe(m.Groups); got != tt.groups {
			t.Errorf("%s: got %s, want %s", tt.method, got, tt.groups)
		}
		var numbers []float64
		for k := range 3 {
			if m.Method == Factors {
				factor := must(m.Apply(t.Context(), x)).Column(k)
				numbers = append(numbers, floats.Dot(factor, factor)/float64(x.Rows-1))
			} else {
				numbers = append(numbers, m.Dendrogram.Tree[k].Height)
			}
		}
		near(t, tt.method, numbers, tt.numbers...)
	}
}

func TestMapsOfWine(t *testing.T) {
	x, _, _ := wine(t)
	draw := func(kind mds.Kind, steps int) *mds.Map {
		return must(mds.OfRows(t.Context(), x, metric.Norm(2), mds.Options{Kind: kind, Dims: 2, Steps: steps}))
	}
	classical, metric, nonMetric := draw(mds.Classical, 0), draw(mds.Metric, 300), draw(mds.NonMetric, 300)
	for _, m := range []*mds.Map{classical, metric} {
		near(t, "eigenvalues", m.Eigenvalues, 832.935495, 441.964351)
		alpha := func(from int) float64 { return floats.Sum(m.Eigenvalues[from:]) / 177 }
		near(t, "α and m*", []float64{alpha(0), alpha(1), alpha(2), float64(m.Bend)}, 13, 8.294150, 5.797176, 1)
	}
	near(t, "mean square", []float64{classical.Fit.MeanSquare, draw(mds.Metric, 1).Fit.MeanSquare, metric.Fit.MeanSquare}, 3.324669, 1.747802, 1.315891)
	near(t, "metric", []float64{metric.Fit.Stress1, metric.Fit.Spearman, metric.Fit.Kendall}, 0.183756, 0.906305, 0.747965)
	near(t, "non-metric", []float64{nonMetric.Fit.Stress1, nonMetric.Fit.Spearman, nonMetric.Fit.Kendall}, 0.170098, 0.931398, 0.783460)
}

func TestSelectionsOfWine(t *testing.T) {
	x, _, first := wine(t)
	for _, tt := range []struct {
		method, columns string
		r2              float64
	}{
		{"forward:3", "[13 7 1]", 0.812541}, {"forward:4", "[13 7 1 12]", 0.829045},
		{"backward:3", "[1 12 13]", 0.816290}, {"backward:4", "[1 4 12 13]", 0.828770},
		{"exhaustive:3", "[1 12 13]", 0.816290}, {"exhaustive:4", "[1 7 12 13]", 0.829045},
	} {
		m := fit(t, tt.method, x, first)
		if near(t, tt.method, []float64{m.Selection.R2}, tt.r2); fromOne(m.Columns) != tt.columns {
			t.Errorf("%s keeps %s, want %s", tt.method, fromOne(m.Columns), tt.columns)
		}
	}
}

func TestParetoOfWine(t *testing.T) {
	x, classes, _ := wine(t)
	m := fit(t, "pareto", x, classes)
	round := m.Rounds[0]
	if got := fromOne(m.Columns); got != "[13 11 1 10 12 8 2]" || round.Intervals.Kept != 14 {
		t.Errorf("it keeps %s and %d intervals", got, round.Intervals.Kept)
	}
	values := []float64{3: round.Columns.Items[2].Value}
	for _, class := range round.Classes.Items {
		values[class.Index] = class.Value
	}
	near(t, "classes and column 1", values, 0.177551, 0.140279, 0.171698, 0.206642)
	again := must(Fit(t.Context(), Options{Method: Pareto, Rounds: 2}, x, classes))
	if want := fit(t, "pareto", matrix.SelectColumns(x, m.Columns), classes).Columns; !slices.Equal(again.Columns, m.Columns[:len(want)]) {
		t.Errorf("two rounds keep %v, want the first %d of %v", again.Columns, len(want), m.Columns)
	}
}

// A constant column in front, and rows in reverse, change no reduced value; and a
// model gives a row the same values alone as among all.
func TestModelsIgnoreOrderAndConstantsAndApplyToAnyRows(t *testing.T) {
	x, classes, first := wine(t)
	other := matrix.New(x.Rows, x.Cols+1)
	for i := range x.Rows {
		copy(other.Row(x.Rows-1-i), append([]float64{7}, x.Row(i)...))
	}
	reversed := Response{Label: classes.Label, Numbers: slices.Clone(first.Numbers)}
	reversed.Label.ClassOf = slices.Clone(classes.Label.ClassOf)
	slices.Reverse(reversed.Numbers)
	slices.Reverse(reversed.Label.ClassOf)
	for _, name := range Names() {
		if _, isMDS := Method(name).Scaling(); isMDS {
			continue
		}
		response := Response{}
		if Method(name).ReadsLabels() {
			response = Response{classes.Label, first.Numbers}
		}
		want := must(fit(t, name, x, response).Apply(t.Context(), x)).Row(0)
		got := must(fit(t, name, other, reversed).Apply(t.Context(), matrix.SelectRows(other, []int{x.Rows - 1}))).Data
		if len(want) == 0 || !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
