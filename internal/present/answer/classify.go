package answer

import (
	"context"
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/analysis/classify"
	"whichnorm/internal/analysis/compare/advice"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
)

// Classify says how the Lorentzian classifier, LDCMF, fares against the standard methods.
type Classify struct {
	Study, Dataset      string
	Columns, Splits     int
	TrainRows, TestRows float64           // Means over the splits.
	Majority            float64           // The largest class's share of the rows.
	Scores              []ClassifierScore // The honest ones, best first, and then any tuned on the test rows.
	Tests               []ClassifierTest
	BestPair            *ColumnPair
}

// ClassifierScore is a method's accuracy over the splits.
type ClassifierScore struct {
	Method       classify.Method
	Tuning       classify.Tuning
	Accuracy, SD float64
}

// ClassifierTest holds LDCMF against one rival.
type ClassifierTest struct {
	Rival               classify.Method
	Tuning, RivalTuning classify.Tuning
	Gain, CILow, CIHigh float64
	PValue, AdjustedP   float64
	Wins, Losses        int
}

// ColumnPair is two columns, and the share of the splits that selected them.
type ColumnPair struct {
	First, Second string
	Share         float64
}

func ReadClassify(ctx context.Context, run Run) (Classify, error) {
	r := &reader{Run: run, ctx: ctx}
	c := one[Classify](r, "classify")
	c.Scores, c.Tests, c.BestPair = some[ClassifierScore](r, "classify-scores"), some[ClassifierTest](r, "classify-tests"), optional[ColumnPair](r, "classify-pair")
	return c, r.err
}

// Sentences starts with the verdict.
func (c Classify) Sentences() []string { return append(c.Verdict(), c.Context()...) }

// Table lists the scores: in percent for a terminal, and otherwise as the view classifier_scores does.
func (c Classify) Table(format render.Format) *render.Table {
	if format != render.Terminal {
		table := render.NewTable("study", "dataset", "method", "tuning", "accuracy", "sd", "splits")
		table.Context = []string{"study", "dataset", "splits"}
		for _, s := range c.Scores {
			table.Add(render.Text(c.Study), render.Text(c.Dataset), render.Text(string(s.Method)), render.Text(string(s.Tuning)), render.Real(s.Accuracy), render.Real(s.SD), render.Int(c.Splits))
		}
		return table
	}
	table := render.NewTable("method", "tuning", "accuracy", "sd", "")
	notes := map[classify.Tuning]string{classify.All: "all columns", classify.Nested: "pairs", classify.Published: "pairs, tuned on the test rows"}
	for _, s := range c.Scores {
		table.Add(render.Text(string(s.Method)), render.Text(string(s.Tuning)), render.Text(advice.Percent(s.Accuracy)), render.Text(advice.Percent(s.SD)), render.Text(notes[s.Tuning]))
	}
	return table
}

// Context gives the figures to hold the scores against.
func (c Classify) Context() []string {
	lines := []string{
		fmt.Sprintf("Means over %d splits into %.0f training and %.0f test rows.", c.Splits, c.TrainRows, c.TestRows),
		fmt.Sprintf("Always guessing the majority class is right for %s of the rows.", advice.Percent(c.Majority)),
	}
	if pair := c.BestPair; c.Columns > 2 && pair != nil {
		lines = append(lines, fmt.Sprintf("The best pair of columns is %s and %s, selected in %.0f%% of the splits.",
			intake.Shown(pair.First), intake.Shown(pair.Second), 100*pair.Share))
	}
	return lines
}

// Verdict holds LDCMF against its control and its strongest rival, under honest
// tuning if that was run.
func (c Classify) Verdict() []string {
	tuning, caveat := classify.Nested, ""
	if !slices.ContainsFunc(c.Tests, func(t ClassifierTest) bool { return t.Tuning == tuning }) {
		tuning, caveat = classify.Published, ", tuned on the test rows,"
	}
	var control ClassifierTest
	strongest := ClassifierTest{Gain: math.Inf(1)}
	for _, test := range c.Tests {
		switch {
		case test.Tuning != tuning:
		case test.Rival == classify.Control:
			control = test
		case test.Gain < strongest.Gain:
			strongest = test
		}
	}
	rival := string(strongest.Rival) + " on the pairs"
	if strongest.RivalTuning == classify.All {
		rival = string(strongest.Rival) + " on all columns"
	}
	return []string{
		fmt.Sprintf("Verdict: ldcmf%s %s.", caveat, control.standing("its Euclidean control")),
		fmt.Sprintf("It %s.", strongest.standing("the best standard method ("+rival+")")),
	}
}

func (test ClassifierTest) standing(rival string) string {
	if math.Abs(test.Gain) < 1e-12 {
		return "ties with " + rival
	}
	verb, luck := "leads", "which luck could explain"
	if test.Gain < 0 {
		verb = "trails"
	}
	if test.AdjustedP <= verdict.Level {
		luck = "more than luck explains"
	}
	return fmt.Sprintf("%s %s by %s, %s (%s)", verb, rival, advice.Points(math.Abs(test.Gain)), luck, advice.PValue(test.AdjustedP))
}
