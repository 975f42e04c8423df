package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
	"whichnorm/internal/search/metric"
)

// Compare says which setting suits a table, and whether it beats the plain default.
type Compare struct {
	Measure        score.Measure
	Settings       int     // How many were tried.
	CorrectedScore float64 // The best score, less the luck that helped it win.
	Gain, PValue   float64 // Of the best setting over the default.
	Significant    bool
	ChanceScore    float64
	ChanceP        float64
	Majority       string // The largest class.
	MajorityShare  float64

	Standings []Standing    // The best first, and the default among them.
	Scores    *render.Table // Of every setting, for any format but the terminal's.
	Reading   *Reading
	Holdout   *Holdout // Nil unless new rows had a label.

	// The rest is empty without reductions.
	Moves []Move
	Refit *Refit // Nil for a map, which has no model.
	Kept  []KeptColumn
}

// Standing is a setting's score with its 95% interval.
type Standing struct {
	verdict.Setting
	Rank             int // From 1, or 0 for a default that is not among those tried.
	Score, Low, High float64
	IsDefault        bool
}

// Holdout holds the best setting's scores on new rows.
type Holdout struct {
	N                                   int
	Accuracy, BalancedAccuracy, MacroF1 float64
}

// Move compares the best l_p norm after a reduction with that on all columns.
type Move struct {
	Reduction                     string
	DistanceBefore, DistanceAfter metric.Distance
	ScoreBefore, ScoreAfter       float64
	Gain                          float64 // Of the new norm over the old, both after the reduction.
}

// Refit is the best setting's reduction, fitted to all rows.
type Refit struct {
	Method reduce.Method
	Dims   int
}

// KeptColumn is a column that the Refit keeps.
type KeptColumn struct {
	Feature int // From 1.
	Name    string
}

func ReadCompare(ctx context.Context, run Run) (Compare, error) {
	r := &reader{Run: run, ctx: ctx}
	c := one[Compare](r, "compare")
	c.Standings, c.Reading, c.Holdout = some[Standing](r, "compare-standings"), r.reading(), optional[Holdout](r, "compare-holdout")
	if run.Format != nil && *run.Format != render.Terminal {
		c.Scores = r.table("compare-scores")
	}
	if r.err == nil && c.best().Reduction != "" {
		c.Moves, c.Refit, c.Kept = all[Move](r, "compare-moves"), optional[Refit](r, "compare-refit"), all[KeptColumn](r, "compare-kept")
	}
	return c, r.err
}

func (c Compare) best() Standing { return c.Standings[0] }

func (c Compare) measureName() string {
	return strings.NewReplacer("_f1", " F1", "_", " ").Replace(string(c.Measure))
}

// Sentences starts with the verdict.
func (c Compare) Sentences() []string {
	plain := c.Standings[slices.IndexFunc(c.Standings, func(s Standing) bool { return s.IsDefault })]
	about := fmt.Sprintf("The plain default is %s. Its %s is %s (95%% interval %s).", plain.name(), c.measureName(), percent(plain.Score), plain.interval())
	return slices.Concat([]string{c.Verdict(), about}, c.Context(), c.Reductions())
}

// Table gives a terminal the standings, and any other format every setting.
func (c Compare) Table(format render.Format) *render.Table {
	if format != render.Terminal {
		c.Scores.Context = []string{"study", "dataset", "task", "ties", "n"}
		return c.Scores
	}
	table := render.NewTable("rank", "reduction", "distance", "scaling", "k", c.measureName(), "95% interval", "")
	for _, s := range c.Standings {
		rank, note := render.Null(), ""
		if s.Rank > 0 {
			rank = render.Int(s.Rank)
		}
		if s.IsDefault {
			note = "plain default"
		}
		table.Add(rank, render.Text(cmp.Or(s.Reduction, "none")), render.Text(s.Distance.String()), render.Text(string(s.Scaling)), render.Int(s.K),
			render.Text(percent(s.Score)), render.Text(s.interval()), render.Text(note))
	}
	if c.best().Reduction == "" {
		return table.Without("reduction")
	}
	return table
}

// Context gives the figures to hold the best score against.
func (c Compare) Context() []string {
	lines := []string{fmt.Sprintf("Always guessing the majority class, %s, is right for %s of the rows.", intake.Shown(c.Majority), percent(c.MajorityShare))}
	if c.Measure != score.Accuracy {
		lines = append(lines, fmt.Sprintf("Guessing gets a %s of %s at most.", c.measureName(), percent(c.ChanceScore)))
	} else if c.MajorityShare >= 0.75 {
		lines = append(lines, "Accuracy mostly reflects that class; --score balanced_accuracy weighs all alike.")
	}
	if c.Settings > 1 {
		lines = append(lines, fmt.Sprintf("Corrected for being picked from %d settings, the best %s is about %s.", c.Settings, c.measureName(), percent(c.CorrectedScore)))
	}
	return lines
}

// Verdict is one sentence.
func (c Compare) Verdict() string {
	name, luck := c.best().name(), "luck"
	if c.Settings > 1 {
		luck = fmt.Sprintf("luck among %d settings", c.Settings)
	}
	switch {
	case c.Significant:
		return fmt.Sprintf("Verdict: %s beats the plain default by %s, more than %s explains (%s).", name, points(c.Gain), luck, pValue(c.PValue))
	case c.ChanceP > verdict.Level:
		return fmt.Sprintf("Verdict: no setting clearly beats guessing (%s), so these rows give no reason to leave the plain default.", pValue(c.ChanceP))
	case c.Gain > 0:
		return fmt.Sprintf("Verdict: no clear win; %s leads the plain default by %s, which %s could explain (%s).", name, points(c.Gain), luck, pValue(c.PValue))
	case c.Gain < 0:
		return fmt.Sprintf("Verdict: keep the plain default, which scores %s more than %s.", points(-c.Gain), name)
	case c.Settings == 1 && c.best().IsDefault:
		return "Verdict: the plain default beats guessing, and no other setting was tried."
	}
	return "Verdict: keep the plain default; no setting that was tried scores higher."
}

// Reductions tells of the columns that the best setting keeps, and of the moves.
func (c Compare) Reductions() (lines []string) {
	var names []string
	for _, column := range c.Kept {
		names = append(names, intake.Shown(column.Name))
	}
	if names != nil {
		lines = append(lines, fmt.Sprintf("Fitted to all rows, %s keeps these columns: %s.", c.best().Reduction, strings.Join(names, ", ")))
	}
	for _, move := range c.Moves {
		lines = append(lines, move.sentence())
	}
	return lines
}

func (m Move) sentence() string {
	before, after := percent(m.ScoreBefore), percent(m.ScoreAfter)
	if m.DistanceBefore == m.DistanceAfter {
		return fmt.Sprintf("After %s the best l_p norm is still %s: %s, against %s on all columns.", m.Reduction, m.DistanceAfter, after, before)
	}
	return fmt.Sprintf("After %s the best l_p norm moves from %s (%s on all columns) to %s (%s), which leads it by %s; that lead is not tested.",
		m.Reduction, m.DistanceBefore, before, m.DistanceAfter, after, points(m.Gain))
}

// Sentence gives the scores.
func (h Holdout) Sentence() string {
	return fmt.Sprintf("New rows with a label: %d; accuracy %s, balanced accuracy %s, macro F1 %s.",
		h.N, percent(h.Accuracy), percent(h.BalancedAccuracy), percent(h.MacroF1))
}

func (s Standing) name() string {
	name := fmt.Sprintf("%s with %s scaling and k = %d", s.Distance, strings.Replace(string(s.Scaling), "none", "no", 1), s.K)
	if s.Reduction != "" {
		name += " after " + s.Reduction
	}
	return name
}

func (s Standing) interval() string { return percent(s.Low) + " to " + percent(s.High) }
