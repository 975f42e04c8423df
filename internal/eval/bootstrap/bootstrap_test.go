package bootstrap

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// sample returns random classes, of which a share are wrong or split.
func sample(r *rand.Rand, rows, classes int, missed float64) (dataset.Label, score.Outcomes) {
	truth := dataset.Label{Classes: make([]string, classes), ClassOf: make([]int32, rows)}
	var outcomes score.Outcomes
	missOf := make(map[[3]int32]int)
	for row := range int32(rows) {
		class := r.Int32N(int32(classes))
		truth.ClassOf[row] = class
		if r.Float64() >= missed {
			continue
		}
		key := [3]int32{class, (class + 1) % int32(classes), r.Int32N(int32(classes))}
		if _, known := missOf[key]; !known {
			missOf[key] = len(outcomes)
			outcomes = append(outcomes, score.Miss{Class: class, Winners: slices.Compact(slices.Sorted(slices.Values(key[1:])))})
		}
		outcomes[missOf[key]].Rows = append(outcomes[missOf[key]].Rows, row)
	}
	return truth, outcomes
}

// unitsOf makes each run of size rows a unit.
func unitsOf(rows, size int) *Units {
	units := &Units{Of: make([]int32, rows), Count: (rows + size - 1) / size}
	for row := range units.Of {
		units.Of[row] = int32(row / size)
	}
	return units
}

func TestScoresMatchResamplesWrittenOut(t *testing.T) {
	for _, tt := range []struct{ rows, classes, unitSize int }{{2, 2, 1}, {37, 9, 1}, {700, 3, 1}, {700, 3, 11}, {9000, 2, 3000}} {
		truth, outcomes := sample(random.New(1, "test"), tt.rows, tt.classes, 0.6)
		units, winners := unitsOf(tt.rows, tt.unitSize), outcomes.Winners(truth)
		r := Draw(t.Context(), units, 7)
		for _, measure := range []score.Measure{score.Accuracy, score.BalancedAccuracy, score.MacroF1} {
			got, _ := r.Scores(t.Context(), measure, truth, []score.Outcomes{nil, outcomes})
			for draw := 0; draw < Draws; draw += 13 {
				b, margins, drawn := r.blocks[draw/lanes], make(score.Margins, tt.classes), 0
				for _, c := range b {
					drawn += int(c[draw%lanes])
				}
				for row, class := range truth.ClassOf {
					count := float64(b[units.Of[row]][draw%lanes])
					margins[class].Rows += count
					for _, winner := range winners[row] {
						margins[winner].Chosen += count / float64(len(winners[row]))
						if winner == class {
							margins[winner].Right += count / float64(len(winners[row]))
						}
					}
				}
				if want := measure.Of(margins); drawn != units.Count || got[0][draw] != 1 || !(math.Abs(got[1][draw]-want) < 1e-12) {
					t.Fatalf("%+v, %s, draw %d of %d units: got %v and %v, want 1 and %v", tt, measure, draw, drawn, got[0][draw], got[1][draw], want)
				}
			}
		}
	}
}

// Turned tables must estimate the spread as well as independent resamples would,
// also where the rows are copies, which sort side by side.
func TestTurnsAreAsGoodAsFreshResamples(t *testing.T) {
	for _, rows := range []int{100, 1000, 10_000} {
		truth := dataset.Label{Classes: []string{"a", "b"}, ClassOf: make([]int32, rows)}
		miss := score.Miss{Class: 1, Winners: []int32{0}}
		for row := range int32(rows / 4) {
			truth.ClassOf[row], miss.Rows = 1, append(miss.Rows, row)
		}
		units := Order(t.Context(), matrix.New(rows, 1), dataset.Labels{truth}, nil)
		ratios := make([]float64, 100)
		for seed := range ratios {
			scores, _ := Draw(t.Context(), units, uint64(seed)).Scores(t.Context(), score.Accuracy, truth, []score.Outcomes{{miss}})
			ratios[seed] = stat.StdDev(scores[0], nil) / math.Sqrt(0.25*0.75/float64(rows))
		}
		// The deviation of independent draws has a relative error of 1/sqrt(2 Draws).
		mean, spread := stat.MeanStdDev(ratios, nil)
		if math.Abs(mean-1) > 0.006 || spread > 1.25/math.Sqrt(2*Draws) {
			t.Errorf("%d rows: the deviation is %.4f ± %.4f of the binomial one", rows, mean, spread)
		}
	}
}

// Binary and one-hot tables have rows that are rearrangements of each other, and
// columns with equal contents.
func TestOrderIgnoresTheOrderOfRowsAndColumns(t *testing.T) {
	for seed := range uint64(60) {
		r := random.New(seed, "test")
		m, label := matrix.New(120, 8), dataset.Label{ClassOf: make([]int32, 120)}
		for j := range m.Cols {
			for _, row := range r.Perm(m.Rows)[:30] {
				m.Row(row)[j] = 1
			}
		}
		var groups, movedGroups dataset.Groups
		rowOrder, movedLabel := r.Perm(m.Rows), dataset.Label{}
		for row := range m.Rows {
			label.ClassOf[row] = r.Int32N(2)
			if seed%2 == 0 {
				groups = append(groups, r.Int32N(40))
			}
		}
		for _, row := range rowOrder {
			movedLabel.ClassOf = append(movedLabel.ClassOf, label.ClassOf[row])
			if groups != nil {
				movedGroups = append(movedGroups, 50-groups[row])
			}
		}
		before := Order(t.Context(), m, dataset.Labels{label}, groups)
		after := Order(t.Context(), matrix.SelectColumns(matrix.SelectRows(m, rowOrder), r.Perm(m.Cols)), dataset.Labels{movedLabel}, movedGroups)
		var want, got []string
		for i, row := range rowOrder {
			content := fmt.Sprint(m.Row(row), label.ClassOf[row])
			want, got = append(want, fmt.Sprint(before.Of[row], content)), append(got, fmt.Sprint(after.Of[i], content))
		}
		slices.Sort(want)
		slices.Sort(got)
		if !slices.Equal(got, want) || int(slices.Max(after.Of)) != after.Count-1 {
			t.Fatalf("seed %d: shuffling gave the units other rows", seed)
		}
	}
}

func TestWideningMatchesItsFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, rows := random.New(rapid.Uint64().Draw(t, "seed"), "test"), rapid.IntRange(4, 40).Draw(t, "rows")
		units := unitsOf(rows, rapid.IntRange(1, 3).Draw(t, "unit size"))
		e, linked := make([]float64, rows), make(map[[2]int]bool)
		for row := range e {
			e[row] = r.NormFloat64() + 0.2
		}
		var settings []Voters
		for range rapid.IntRange(1, 2).Draw(t, "settings") {
			voters := make([][]int32, rows)
			for row := range voters {
				for _, voter := range r.Perm(rows)[:r.IntN(5)] {
					if units.Of[voter] != units.Of[row] {
						voters[row] = append(voters[row], int32(voter))
						linked[[2]int{row, voter}], linked[[2]int{voter, row}] = true, true
					}
				}
			}
			settings = append(settings, func(dst []int32, row int) []int32 { return append(dst, voters[row]...) })
		}
		var own, across float64
		for i := range e {
			for j := range e {
				if units.Of[i] == units.Of[j] {
					own += e[i] * e[j]
				} else if linked[[2]int{i, j}] {
					across += e[i] * e[j]
				}
			}
		}
		got, want := Widening(e, units, NewPairs(rows, settings...)), math.Sqrt(max(LeastWidening*LeastWidening, (own+across)/own))
		if !(math.Abs(got-want) < 1e-6*want) {
			t.Fatalf("the widening is %v, want %v", got, want)
		}
	})
}

func TestInterval(t *testing.T) {
	even := make([]float64, 1000) // 0.4002 to 0.6, in no order.
	for i, place := range random.New(1, "test").Perm(len(even)) {
		even[place] = 0.4 + float64(i+1)/5000
	}
	for _, tt := range []struct {
		name               string
		estimate, widening float64
		resampled          []float64
		low, high          float64
	}{
		{"percentiles", 0.5, 1, even, 0.405, 0.5952},
		{"widened", 0.5, 2, even, 0.31, 0.6904},
		{"clipped", 0.5, 9, even, 0, 1},
		{"pulled towards a half", 0.9, 1, []float64{0.8, 1}, 0.76, 1},
		{"no errors, as Clopper-Pearson", 1, 1, []float64{1, 1}, 0.963783, 1},
		{"nothing right", 0, 1, []float64{0, 0}, 0, 0.036217},
	} {
		if low, high := Interval(tt.estimate, tt.resampled, tt.widening, 100); math.Abs(low-tt.low)+math.Abs(high-tt.high) > 1e-6 {
			t.Errorf("%s: got %v to %v, want %v to %v", tt.name, low, high, tt.low, tt.high)
		}
	}
}

func TestASmallClassWidensAMeanOverClasses(t *testing.T) {
	truth := dataset.Label{Classes: []string{"common", "rare"}, ClassOf: make([]int32, 1000)}
	rare := []int32{0, 1, 2, 3, 4}
	for _, row := range rare {
		truth.ClassOf[row] = 1
	}
	results := score.Results{{Outcomes: score.Outcomes{{Class: 1, Winners: []int32{0}, Rows: rare}}}}
	got, _ := Draw(t.Context(), unitsOf(1000, 1), 1).Estimates(t.Context(), score.BalancedAccuracy, dataset.Labels{truth}, results, func(dst []int32, _, _ int) []int32 { return dst })
	// Clopper-Pearson bounds the recall of 0 in 5 at 0.5218.
	if want := (1 + 0.5218) / 2; math.Abs(got[0].High-want) > 1e-4 {
		t.Errorf("the interval ends at %v, want %v", got[0].High, want)
	}
}

func TestEstimatesDoNotDependOnTheirCompany(t *testing.T) {
	first, a := sample(random.New(1, "test"), 200, 3, 0.3)
	second, b := sample(random.New(2, "test"), 200, 2, 0.3)
	labels, r := dataset.Labels{first, second}, Draw(t.Context(), unitsOf(200, 1), 1)
	results := score.Results{
		{Setting: score.Setting{K: 1}, Outcomes: a}, {Setting: score.Setting{K: 1, Label: 1}, Outcomes: b},
		{Setting: score.Setting{K: 2}, Outcomes: a}, {Setting: score.Setting{K: 1}, Outcomes: a[1:]},
		{Setting: score.Setting{K: 1, Label: 1}, Outcomes: b},
	}
	voters := func(dst []int32, row, k int) []int32 { return append(dst, int32((row+k)%200)) }
	together, _ := r.Estimates(t.Context(), score.MacroF1, labels, results, voters)
	for i := range results {
		if alone, _ := r.Estimates(t.Context(), score.MacroF1, labels, results[i:i+1], voters); !reflect.DeepEqual(alone[0], together[i]) {
			t.Errorf("result %d has another estimate on its own", i)
		}
	}
}

// One task of the norms study: four ks under two tie rules.
func BenchmarkEstimates(b *testing.B) {
	for _, rows := range []int{300, 20_000, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			truth, outcomes := sample(random.New(1, "test"), rows, 2, 0.2)
			var results score.Results
			for i, k := range []int{3, 5, 7, 11, 3, 5, 7, 11} {
				results = append(results, score.Result{Setting: score.Setting{K: k}, Outcomes: outcomes[i/4:]})
			}
			voters := func(dst []int32, row, k int) []int32 {
				for i := range k {
					dst = append(dst, int32(mix(uint64(row), uint64(i))>>32*uint64(rows)>>32))
				}
				return dst
			}
			units := Order(b.Context(), matrix.New(rows, 1), nil, nil)
			for b.Loop() {
				_, _ = Draw(b.Context(), units, 1).Estimates(b.Context(), score.Accuracy, dataset.Labels{truth}, results, voters)
			}
		})
	}
}
