package classify

import "testing"

func TestOnlyAStandardMethodThatLeadsIsAdjusted(t *testing.T) {
	methods := []Method{LDCMF, Control, Bayes, KNN}
	var trials Trials
	for _, correct := range [][]int{{70, 80, 81, 60}, {72, 79, 83, 61}, {69, 81, 78, 57}, {71, 78, 82, 63}} {
		trial := Trial{Train: 50, Test: 100}
		for i, method := range methods {
			outcome := Outcome{K: 1, Curve: []int{correct[i]}}
			outcome.Method, outcome.Tuning = method, Nested
			trial.Outcomes = append(trial.Outcomes, outcome)
		}
		trials = append(trials, trial)
	}
	factors := map[Method]float64{Control: 1, Bayes: 2, KNN: 1}
	contests := trials.Contests()
	if len(contests) != len(factors) {
		t.Fatalf("%d contests", len(contests))
	}
	for _, c := range contests {
		if want := c.PValue * factors[c.Rival]; c.PValue <= 0 || c.AdjustedP != want {
			t.Errorf("%s: p = %v is adjusted to %v, not %v", c.Rival, c.PValue, c.AdjustedP, want)
		}
	}
}
