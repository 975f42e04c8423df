package score

import (
	"math"
	"reflect"
	"testing"

	"whichnorm/internal/data/dataset"
)

// Of three rows of a, one goes to b and one is split with c. Both rows of b are
// right. The row of c is split between a and b.
var (
	truth    = dataset.NewLabel("kind", []string{"a", "a", "a", "b", "b", "c"})
	outcomes = Outcomes{
		{Class: 0, Winners: []int32{0, 2}, Rows: []int32{2}},
		{Class: 0, Winners: []int32{1}, Rows: []int32{0}},
		{Class: 2, Winners: []int32{0, 1}, Rows: []int32{5}},
	}
)

func TestMeasures(t *testing.T) {
	for measure, want := range map[Measure]float64{
		Accuracy:         3.5 / 6,
		BalancedAccuracy: (0.5 + 1 + 0) / 3,
		MacroF1:          (3.0/5 + 4/5.5 + 0) / 3,
	} {
		if got := measure.Of(outcomes.Margins(truth)); math.Abs(got-want) > 1e-15 {
			t.Errorf("%s is %v, want %v", measure, got, want)
		}
	}
}

func TestInfluenceIsTheDerivative(t *testing.T) {
	const step = 1e-7
	for _, measure := range []Measure{Accuracy, BalancedAccuracy, MacroF1} {
		influence := measure.Influence(nil, truth, outcomes)
		for row, winners := range outcomes.Winners(truth) {
			margins, class := outcomes.Margins(truth), truth.ClassOf[row]
			before := measure.Of(margins)
			margins[class].Rows += step
			for _, winner := range winners {
				margins[winner].Chosen += step / float64(len(winners))
				if winner == class {
					margins[winner].Right += step / float64(len(winners))
				}
			}
			if want := (measure.Of(margins) - before) / step; math.Abs(influence[row]-want) > 1e-6 {
				t.Errorf("%s: row %d has influence %v, want %v", measure, row, influence[row], want)
			}
		}
	}
}

func TestOutcomesSurviveStorage(t *testing.T) {
	want := append(outcomes[:3:3], Miss{Class: 4000, Winners: []int32{7, 300}, Rows: []int32{1, 200, 2_000_000}})
	data, _ := want.MarshalBinary()
	var got Outcomes
	if err := got.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
	for cut := 1; cut < 12; cut++ {
		if got.UnmarshalBinary(data[:len(data)-cut]) == nil {
			t.Errorf("outcomes that lack their last %d bytes were accepted", cut)
		}
	}
}
