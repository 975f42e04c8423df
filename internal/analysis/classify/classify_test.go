package classify

import (
	"context"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whichnorm/fetch"
	"whichnorm/fetch/catalog"
	"whichnorm/internal/analysis/classify/lorentz"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/option"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The expected figures come from an independent implementation in NumPy and scikit-learn.
func TestTwoWinesWithEveryThirdRowTraining(t *testing.T) {
	wine := must(fetch.Client{}.Get(t.Context(), must(catalog.Find("embedded:wine"))))
	rows := split.Rows{Dense: wine.Features, ClassOf: wine.Labels[0].ClassOf, Classes: 2}
	var train, test []int
	for row := range 130 {
		if rows.Units = append(rows.Units, int32(row)); row%3 == 0 {
			train = append(train, row)
		} else {
			test = append(test, row)
		}
	}
	split := split.NewHoldout(t.Context(), rows, train, test)
	for _, tunings := range [][]Tuning{{Nested}, {Published}, {Nested, Published}} {
		trial := must(runTrial(t.Context(), split, tunings, func() {}))
		want := map[Setting]int{
			{LDCMF, Published}: 86, {Control, Published}: 86, {LDCMF, Nested}: 84, {Control, Nested}: 85, {KNN, Nested}: 85,
			{Bayes, All}: 85, {KNN, All}: 83, {LinearSVM, All}: 83, {RadialSVM, All}: 84,
		}
		for _, o := range trial.Outcomes {
			if correct, known := want[o.Setting]; known && o.Correct() != correct {
				t.Errorf("%v gets %d right, want %d", o.Setting, o.Correct(), correct)
			}
		}
		if len(trial.Outcomes) != 4+6*len(tunings) {
			t.Errorf("%v gives %d outcomes", tunings, len(trial.Outcomes))
		}
	}
	pairs := must(lorentz.SelectPairs(t.Context(), split.Train))
	for place, want := range map[int]lorentz.Pair{
		0: {I: 0, J: 12, Score: 7.763817}, 1: {I: 0, J: 2, Score: 7.052115}, 2: {I: 11, J: 12, Score: 6.608162}, 19: {I: 0, J: 7, Score: 5.056162},
	} {
		if got := pairs[place]; got.I != want.I || got.J != want.J || math.Abs(got.Score-want.Score) > 5e-7 {
			t.Errorf("pair %d is %v, want %v", place+1, got, want)
		}
	}
	for metric, want := range map[lorentz.Metric][]int{lorentz.Lorentzian: {76, 76, 79, 84}, lorentz.Euclidean: {77, 77, 82, 85}} {
		classifier := lorentz.Classifier{Train: split.Train, Pairs: pairs, Metric: metric}
		curves := must(classifier.Test(t.Context(), split.Test, []lorentz.Compression{{A: 20, B: 1}, {A: 9, B: 19}, {A: 10, B: 10}}))
		if got := []int{curves[0][0], curves[0][19], curves[1][13], curves[2][19]}; !slices.Equal(got, want) {
			t.Errorf("metric %v gets %v right, want %v", metric, got, want)
		}
	}
}

func noise(seed uint64, rows, columns, classes int) (*matrix.Dense, []string) {
	m, names, draw := matrix.New(rows, columns), make([]string, rows), random.New(seed, "noise")
	for i := range m.Data {
		m.Data[i] = draw.NormFloat64()
	}
	for i := range names {
		names[i] = strconv.Itoa(i % classes)
	}
	return m, names
}

func run(tb testing.TB, m *matrix.Dense, classes []string, groups dataset.Groups, splits int) Trials {
	pool := must(split.NewPool(context.Background(), m, dataset.NewLabel("class", classes), groups, split.Subset{}, 1))
	pool.SortColumns()
	return must(Run(tb.Context(), pool, splits, []Tuning{Nested}, func(_, _ int64) {}))
}

func TestNoiseScoresAtChance(t *testing.T) {
	wide, wideClasses := noise(1, 100, 2000, 2)
	// Each row three times over, with the copies grouped.
	distinct, distinctClasses := noise(2, 90, 6, 3)
	var copies dataset.Groups
	var copyClasses []string
	for i := range 270 {
		copies, copyClasses = append(copies, int32(i%90)), append(copyClasses, distinctClasses[i%90])
	}
	for chance, trials := range map[float64]Trials{
		1. / 2: run(t, wide, wideClasses, nil, 12),
		1. / 3: run(t, matrix.SelectRows(distinct, copies), copyClasses, copies, 12),
	} {
		for i, outcome := range trials[0].Outcomes {
			// One sample of about 100 rows has a standard error of up to 0.05.
			if mean, _ := split.MeanSD(trials.Accuracies(i)); math.Abs(mean-chance) > 0.1 {
				t.Errorf("%v scores %.3f where chance is %.3f", outcome.Setting, mean, chance)
			}
		}
	}
}

func TestTheOrderOfRowsAndColumnsChangesNothing(t *testing.T) {
	m, classes := noise(3, 60, 8, 3)
	groups := make(dataset.Groups, m.Rows)
	for i := range m.Rows {
		groups[i], m.Row(i)[7], m.Row(i)[6] = int32(i/2), 4, 2*m.At(i, 5)
		for j := range 5 {
			m.Row(i)[j] = math.Round(m.At(i, j)) // Many ties.
		}
		m.Row(i)[i%4] += float64(i % 3)
	}
	m.Row(3)[1] = math.NaN()
	draw := random.New(1, "shuffle")
	rows, columns := draw.Perm(m.Rows), draw.Perm(m.Cols)
	var movedClasses []string
	var movedGroups dataset.Groups
	for _, row := range rows {
		movedClasses, movedGroups = append(movedClasses, classes[row]), append(movedGroups, 29-groups[row])
	}
	moved := matrix.SelectColumns(matrix.SelectRows(m, rows), columns)
	for grouping, pair := range [][2]dataset.Groups{{}, {groups, movedGroups}} {
		want, got := run(t, m, classes, pair[0], 4), run(t, moved, movedClasses, pair[1], 4)
		for split := range want {
			if best := got[split].Pairs[0]; !reflect.DeepEqual(got[split].Outcomes, want[split].Outcomes) || columns[best.I] != want[split].Pairs[0].I {
				t.Errorf("grouping %d: split %d differs", grouping, split)
			}
		}
	}
}

func TestOneOrTwoColumnsAndConstantOnes(t *testing.T) {
	for _, columns := range []int{1, 2} {
		varying, classes := noise(4, 60, columns, 2)
		m := matrix.New(60, 12)
		for i := range m.Rows {
			for j, x := range varying.Row(i) {
				m.Row(i)[10+j] = x + float64(40*(i%2))
			}
		}
		trials := run(t, m, classes, nil, 3)
		for i, outcome := range trials[0].Outcomes {
			if mean, _ := split.MeanSD(trials.Accuracies(i)); mean < 0.99 {
				t.Errorf("%d columns: %v scores %v on classes far apart", columns, outcome.Setting, mean)
			}
		}
	}
	// In some splits no column varies among the training rows.
	if trials := run(t, matrix.FromRows([][]float64{{0}, {0}, {0}, {1}}), []string{"a", "a", "b", "b"}, nil, 8); trials[7].Test != 2 {
		t.Errorf("got %+v", trials[7])
	}
}

func TestLargeTablesGetFewerSplitsOrARefusal(t *testing.T) {
	nested := []Tuning{Nested}
	for shape, want := range map[Shape]int{{600, 30, 2}: 100, {100, 2000, 2}: 100, {19020, 10, 2}: 10} {
		if got, err := shape.Splits(0, nested); got != want {
			t.Errorf("%v gets %d splits, want %d: %v", shape, got, want, err)
		}
	}
	for shape, want := range map[Shape]string{{1_000_000, 10, 2}: option.Sample.With("16000"), {100, 500_000, 2}: option.Drop.Error(), {9000, 10, 3000}: "merge classes"} {
		if _, err := shape.Splits(0, nested); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %s", shape, err, want)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for name, shape := range map[string]Shape{"small": {450, 18, 2}, "wide": {100, 2000, 2}, "tall": {3000, 10, 5}} {
		m, classes := noise(1, shape.Rows, shape.Columns, shape.Classes)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(b, m, classes, nil, 2)
			}
		})
	}
}
