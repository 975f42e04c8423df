package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/analysis/compare/advice"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
	"whichnorm/internal/search/metric"
)

// Compare says which setting suits a table, and whether it beats the baseline.
type Compare struct {
	advice.Verdict
	ChanceScore float64
	// The largest class and the smallest, with their shares of the rows; nil for a numeric target.
	Classes *ClassShares

	Standings []Standing    // The best first, and the baseline among them.
	Scores    *render.Table // Of every setting, for any format but the terminal's.
	Reading   *Reading
	Holdout   *Holdout // Nil unless new rows had a label.

	// The rest is empty without reductions.
	Moves []Move
	Refit *Refit // Nil for a map, which has no model.
	Kept  []KeptColumn
}

// ClassShares tells how unbalanced the classes are.
type ClassShares struct {
	Majority      string
	MajorityShare float64
	// Weakest is the class of which the best setting finds the least share, Recall.
	Weakest              string
	WeakestShare, Recall float64
}

// Standing is a setting's score with its 95% interval.
type Standing struct {
	advice.Setting
	Rank             int // From 1, or 0 for a baseline that is not among those tried.
	Score, Low, High float64
	IsDefault        bool
}

// Holdout holds the best setting's scores on new rows.
type Holdout struct {
	N                                   int
	Accuracy, BalancedAccuracy, MacroF1 *float64 // For classes.
	R2, MAE                             *float64 // For numbers.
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
	c.Classes, c.Norms, c.Weights = optional[ClassShares](r, "compare-classes"), all[advice.Norm](r, "compare-norms"), all[advice.Weight](r, "compare-weights")
	if r.err != nil {
		return c, r.err
	}
	for i := range c.Weights {
		c.Weights[i].Name = intake.Shown(c.Weights[i].Name)
	}
	if c.Best, c.Baseline = c.Standings[0].Setting, c.baseline().Setting; c.Best.Reduction != "" {
		c.Moves, c.Refit, c.Kept = all[Move](r, "compare-moves"), optional[Refit](r, "compare-refit"), all[KeptColumn](r, "compare-kept")
	}
	if run.Format != nil && *run.Format != render.Terminal {
		c.Scores = c.readScores(r, *run.Format)
	}
	return c, r.err
}

// readScores returns every setting. In JSON the first also carries the verdict.
func (c Compare) readScores(r *reader, format render.Format) *render.Table {
	name := "compare-scores"
	if c.Measure.Numeric() {
		name = "compare-errors"
	}
	scores := r.table(name)
	if format != render.JSON {
		return scores
	}
	if verdict := r.table("compare-data"); r.err == nil {
		scores.Columns = append(scores.Columns, verdict.Columns...)
		for i, cells := 0, verdict.Rows[0]; i < len(scores.Rows); i, cells = i+1, slices.Repeat([]render.Cell{render.Null()}, len(cells)) {
			scores.Rows[i] = append(slices.Clip(scores.Rows[i]), cells...)
		}
	}
	return scores
}

func (c Compare) baseline() Standing {
	return c.Standings[slices.IndexFunc(c.Standings, func(s Standing) bool { return s.IsDefault })]
}

// Sentences starts with the verdict.
func (c Compare) Sentences() []string {
	best, baseline := c.Standings[0], c.baseline()
	about := fmt.Sprintf("Its %s is %s (95%% interval %s), and that of %s, %v, is %s (%s).",
		c.MeasureName(), c.Score(best.Score), c.interval(best), c.Rival(), baseline.Setting, c.Score(baseline.Score), c.interval(baseline))
	return slices.Concat([]string{c.Sentence(), about}, c.Context(), c.Reductions())
}

// Table gives a terminal the standings, and any other format every setting.
func (c Compare) Table(format render.Format) *render.Table {
	if format != render.Terminal {
		c.Scores.Context = []string{"study", "dataset", "task", "ties", "n"}
		return c.Scores
	}
	table := render.NewTable("rank", "reduction", "distance", "scaling", "learn", "votes", "k", c.MeasureName(), "95% interval", "")
	unused := map[string]bool{"reduction": true, "learn": true, "votes": true}
	for _, s := range c.Standings {
		rank, note := render.Null(), ""
		if s.Rank > 0 {
			rank = render.Int(s.Rank)
		}
		if s.IsDefault {
			note = strings.TrimPrefix(c.Rival(), "the ")
		}
		unused["reduction"], unused["learn"], unused["votes"] = unused["reduction"] && s.Reduction == "", unused["learn"] && s.Learn == "none", unused["votes"] && s.Votes == "equal"
		table.Add(rank, render.Text(cmp.Or(s.Reduction, "none")), render.Text(s.Distance), render.Text(s.Scaling), render.Text(s.Learn), render.Text(s.Votes),
			render.Int(s.K), render.Text(c.Score(s.Score)), render.Text(c.interval(s)), render.Text(note))
	}
	return table.Without(slices.DeleteFunc(slices.Clone(table.Columns), func(name string) bool { return !unused[name] })...)
}

// Context gives the figures to hold the best score against, and the verdict's reasons.
func (c Compare) Context() (lines []string) {
	if c.Classes != nil {
		lines = append(lines, fmt.Sprintf("Always guessing the majority class, %s, is right for %s of the rows.", intake.Shown(c.Classes.Majority), advice.Percent(c.Classes.MajorityShare)))
	}
	const otherScore = "--score balanced_accuracy weighs all alike."
	switch classes := c.Classes; {
	case c.Measure != score.Accuracy:
		lines = append(lines, fmt.Sprintf("The %s of a guess is %s at best.", c.MeasureName(), c.Score(c.ChanceScore)))
	case classes.WeakestShare < classes.MajorityShare/2 && classes.Recall < min(0.6, c.Standings[0].Score-0.2):
		lines = append(lines, fmt.Sprintf("Accuracy hides the rare class %s: the best setting finds %s of its rows; %s", intake.Shown(classes.Weakest), advice.Percent(classes.Recall), otherScore))
	case classes.MajorityShare >= 0.75:
		lines = append(lines, "Accuracy mostly reflects that class; "+otherScore)
	}
	return append(lines, c.Reasons()...)
}

// Reductions tells of the columns that the best setting keeps, and of the moves.
func (c Compare) Reductions() (lines []string) {
	var names []string
	for _, column := range c.Kept {
		names = append(names, intake.Shown(column.Name))
	}
	if names != nil {
		lines = append(lines, fmt.Sprintf("Fitted to all rows, %s keeps these columns: %s.", c.Best.Reduction, strings.Join(names, ", ")))
	}
	for _, move := range c.Moves {
		lines = append(lines, c.moved(move))
	}
	return lines
}

func (c Compare) moved(m Move) string {
	before, after := c.Score(m.ScoreBefore), c.Score(m.ScoreAfter)
	if m.DistanceBefore == m.DistanceAfter {
		return fmt.Sprintf("After %s the best l_p norm is still %s: %s, against %s on all columns.", m.Reduction, m.DistanceAfter, after, before)
	}
	return fmt.Sprintf("After %s the best l_p norm moves from %s (%s on all columns) to %s (%s), which leads it by %s; that lead is not tested.",
		m.Reduction, m.DistanceBefore, before, m.DistanceAfter, after, c.Gap(m.Gain))
}

// Sentence gives the scores.
func (h Holdout) Sentence() string {
	if h.R2 != nil {
		return fmt.Sprintf("New rows with a target: %d; R² %.3f, mean absolute error %s.", h.N, *h.R2, advice.Amount(*h.MAE))
	}
	return fmt.Sprintf("New rows with a label: %d; accuracy %s, balanced accuracy %s, macro F1 %s.",
		h.N, advice.Percent(*h.Accuracy), advice.Percent(*h.BalancedAccuracy), advice.Percent(*h.MacroF1))
}

func (c Compare) interval(s Standing) string { return c.Score(s.Low) + " to " + c.Score(s.High) }
