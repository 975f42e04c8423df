package compare

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/metric"
)

// shifted returns noise whose first column moves with the label.
func shifted(rows, columns int, shift float64, measure score.Measure) dataset.Table {
	r, t := random.New(1, "test"), dataset.Table{Features: matrix.New(rows, columns)}
	names, values := make([]string, rows), make([]float64, rows)
	for row := range rows {
		for j := range columns {
			t.Features.Row(row)[j] = math.Round(10 * r.NormFloat64())
		}
		names[row], values[row] = strconv.Itoa(row%2), float64(row%2)+r.NormFloat64()/10
		t.Features.Row(row)[0] += 10 * shift * float64(row%2)
	}
	if t.Labels = (dataset.Labels{dataset.NewLabel("y", names)}); measure.Numeric() {
		t.Labels[0] = dataset.NewTarget("y", values)
	}
	return t
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func contestOf(t *testing.T, table dataset.Table, o Options) Contest {
	return must(NewContest(t.Context(), table, must(o.Plan())))
}

func TestLearningFindsOneColumnInNoiseAndItsPartsAddUp(t *testing.T) {
	for _, measure := range []score.Measure{score.Accuracy, score.MAE} {
		c := contestOf(t, shifted(200, 30, 3, measure), Options{Measure: measure})
		f := must(c.Run(t.Context()))
		if !f.Significant() || f.Ranked[0].Learner == learn.None || f.ColumnShares[0] != slices.Max(f.ColumnShares) {
			t.Errorf("%s: %+v wins with p-value %v and the shares %.2f", measure, f.Ranked[0].Setting(), f.P, f.ColumnShares)
		}
		if p := f.Parts; math.Abs(p.K+p.Scaling+p.P+p.Learning-f.Gain) > 1e-9 || p.Learning <= 0 {
			t.Errorf("%s: the gain %v has the parts %+v", measure, f.Gain, p)
		}
		heldOut, _ := must(HeldOut(t.Context(), c.Table, 200, f.Ranked[0].Setting(), f.Folds)).Score(c.Table.Labels[0])
		if got := measure.In(heldOut); math.Abs(got-f.Ranked[0].Score) > 1e-9 {
			t.Errorf("%s: the winner's predictions score %v, and the winner %v", measure, got, f.Ranked[0].Score)
		}
	}
}

func TestShufflingRowsAndColumnsChangesNoScoreOrPrediction(t *testing.T) {
	for _, measure := range []score.Measure{score.AUC, score.R2} {
		table, r := shifted(120, 6, 1, measure), random.New(2, "test")
		var rows []int32
		for _, row := range r.Perm(120) {
			rows = append(rows, int32(row))
		}
		moved, columns := table.Select(rows), r.Perm(6)
		moved.Features = matrix.SelectColumns(moved.Features, columns)
		a, b := contestOf(t, table, Options{Measure: measure, Rows: 100}), contestOf(t, moved, Options{Measure: measure, Rows: 100})
		want, got := must(a.Run(t.Context())), must(b.Run(t.Context()))
		if !reflect.DeepEqual(got.Ranked, want.Ranked) || got.P != want.P || got.ColumnShares[0] != want.ColumnShares[columns[0]] {
			t.Errorf("%s: shuffling changed the finding", measure)
		}
		fresh, best := shifted(30, 6, 0.5, measure).Features, want.Ranked[0].Setting()
		before := must(must(Fit(t.Context(), a.Table, best)).Predict(t.Context(), fresh))
		if after := must(must(Fit(t.Context(), b.Table, best)).Predict(t.Context(), matrix.SelectColumns(fresh, columns))); !reflect.DeepEqual(after, before) {
			t.Errorf("%s: shuffling changed the predictions", measure)
		}
	}
}

func TestAGroupOrARowsCopiesShareAFold(t *testing.T) {
	table := shifted(90, 3, 1, score.Accuracy)
	for row := range int32(90) {
		table.Groups = append(table.Groups, row/3)
	}
	copy(table.Features.Row(89), table.Features.Row(0))
	foldOf := DealForLearning(t.Context(), table, 1)
	for row, fold := range foldOf {
		if fold != foldOf[row/3*3] || foldOf[89] != foldOf[0] {
			t.Fatalf("the folds %v part a group or a pair of copies", foldOf)
		}
	}
}

func TestALargeTableDropsHopelessSearchesButNotItsBaseline(t *testing.T) {
	c := contestOf(t, shifted(leastScreened, 30, 3, score.Accuracy), Options{Measure: score.Accuracy, Learners: []learn.Method{learn.Weights}})
	dropped := must(c.Screen(t.Context()))
	if !dropped.Has(plain(scale.Mixed, metric.Norm(0.1))) || dropped.Has(c.Baseline.Search) || dropped.Has(learned(learn.Weights, scale.Rank)) || len(c.Units.Of) != sampleRows {
		t.Errorf("%d searches are dropped, and %d rows are to be scored", len(dropped), len(c.Units.Of))
	}
}

func TestAnyListMakesTheGridOfTheNorms(t *testing.T) {
	for _, tt := range []struct {
		options  Options
		settings int
	}{
		{Options{Grid: true}, 135},
		{Options{Ks: []int{3}}, 27},
		{Options{Scalings: []scale.Method{scale.Rank}, Ks: []int{3}, Votes: []score.Votes{score.Triangular}, Learners: []learn.Method{learn.Matrix}}, 20},
	} {
		if p := must(tt.options.Plan()); len(p.Searches)*len(p.Rules) != tt.settings || p.Rows != AllRows || p.Wide {
			t.Errorf("%+v: %d searches under %d rules, on %d rows", tt.options, len(p.Searches), len(p.Rules), p.Rows)
		}
	}
}
