package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/intake"
	"whichnorm/internal/query"
	"whichnorm/internal/render"
	"whichnorm/internal/score"
	"whichnorm/internal/verdict"
	"whichnorm/pipeline/task"
	"whichnorm/stages/narrow"
	verdictstage "whichnorm/stages/verdict"
)

// A compareSummary puts a finding into words.
type compareSummary struct {
	verdictstage.Finding
	measure score.Measure
	read    intake.Description
	// With --reduce: the best setting's reduction as fitted to all rows, and what each does to the best p.
	shape narrow.Shape
	moves []string
}

func (c *comparison) summarise(ctx context.Context, run task.Loader) (compareSummary, error) {
	in := task.NewReader(run)
	findings := verdictstage.Findings.Of(c.judged).Read(in)
	read := c.known.Description.Read(in)
	if in.Err != nil {
		return compareSummary{}, in.Err
	}
	s := compareSummary{Finding: findings[0], measure: c.measure, read: read}
	if c.refitted == nil {
		return s, nil
	}
	var shapeErr, movesErr error
	s.shape, shapeErr = narrow.Fitted.Of(c.refitted).From(run)
	s.moves, movesErr = c.describeMoves(ctx)
	return s, errors.Join(shapeErr, movesErr)
}

func (c *comparison) printSummary(run task.Loader, s compareSummary) error {
	if err := c.print(s.leaderTable()); err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "\n%s\n\n%s\n\n", strings.Join(append(s.context(), s.reductionLines()...), "\n"), s.verdict())
	if c.fresh != nil {
		if err := c.printNewRows(run); err != nil {
			return err
		}
	}
	_, err := fmt.Fprint(c.stdout, scikitLearn(s.Leaders[0].Setting, s.shape, s.read))
	return err
}

func (s compareSummary) measureName() string {
	return strings.NewReplacer("_f1", " F1", "_", " ").Replace(string(s.measure))
}

func (s compareSummary) leaderTable() *render.Table {
	columns, reduced := []string{"rank", "distance", "scaling", "k", s.measureName(), "95% interval", ""}, s.Leaders[0].Reduction != ""
	if reduced {
		columns = slices.Insert(columns, 1, "reduction")
	}
	table := render.NewTable(columns...)
	shown := s.Leaders
	if !slices.Contains(shown, s.Default) {
		shown = append(slices.Clone(shown), s.Default)
	}
	for _, standing := range shown {
		rank, note := render.Null(), ""
		if standing.Rank > 0 {
			rank = render.Int(standing.Rank)
		}
		if standing == s.Default {
			note = "plain default"
		}
		cells := []render.Cell{rank, render.Text(standing.Distance.String()), render.Text(string(standing.Scaling)), render.Int(standing.K),
			render.Text(asPercent(standing.Score)), render.Text(asPercent(standing.Low) + " to " + asPercent(standing.High)), render.Text(note)}
		if reduced {
			cells = slices.Insert(cells, 1, render.Text(cmp.Or(standing.Reduction, "none")))
		}
		table.Add(cells...)
	}
	return table
}

// context gives the figures to hold the best score against.
func (s compareSummary) context() []string {
	largest := slices.MaxFunc(s.read.Classes, func(a, b intake.Class) int { return a.Rows - b.Rows })
	share := float64(largest.Rows) / float64(s.read.Rows)
	lines := []string{fmt.Sprintf("Always guessing the majority class, %s, is right for %s of the rows.", intake.Shown(largest.Name), asPercent(share))}
	if s.measure != score.Accuracy {
		lines = append(lines, fmt.Sprintf("Guessing gets a %s of %s at most.", s.measureName(), asPercent(s.OverChance.Baseline)))
	} else if share >= 0.75 {
		lines = append(lines, "Accuracy mostly reflects that class; --score balanced_accuracy weighs all alike.")
	}
	if len(s.Ranking) > 1 {
		lines = append(lines, fmt.Sprintf("Corrected for being picked from %d settings, the best %s is about %s.", len(s.Ranking), s.measureName(), asPercent(s.Corrected)))
	}
	return lines
}

// verdict is one sentence.
func (s compareSummary) verdict() string {
	best, gain := s.Leaders[0].Setting, s.OverDefault.Gain
	name, luck := fmt.Sprintf("%s with %s and k = %d", best.Distance, scalingPhrase(best), best.K), "luck"
	if best.Reduction != "" {
		name += " after " + best.Reduction
	}
	if len(s.Ranking) > 1 {
		luck = fmt.Sprintf("luck among %d settings", len(s.Ranking))
	}
	switch {
	case s.Significant():
		return fmt.Sprintf("Verdict: %s beats the plain default by %s, more than %s explains (%s).", name, asPoints(gain), luck, asPValue(s.P()))
	case s.OverChance.P > verdict.Level:
		return fmt.Sprintf("Verdict: no setting clearly beats guessing (%s), so these rows give no reason to leave the plain default.", asPValue(s.OverChance.P))
	case gain > 0:
		return fmt.Sprintf("Verdict: no clear win; %s leads the plain default by %s, which %s could explain (%s).", name, asPoints(gain), luck, asPValue(s.P()))
	case gain < 0:
		return fmt.Sprintf("Verdict: keep the plain default, which scores %s more than %s.", asPoints(-gain), name)
	case len(s.Ranking) == 1 && best == s.Default.Setting:
		return "Verdict: the plain default beats guessing, and no other setting was tried."
	}
	return "Verdict: keep the plain default; no setting that was tried scores higher."
}

func scalingPhrase(setting verdict.Setting) string {
	return strings.Replace(string(setting.Scaling), "none", "no", 1) + " scaling"
}

// printScores prints the rows of knn_scores that the verdict ranked, in its order.
func (c *comparison) printScores(ctx context.Context) error {
	table, err := c.queryRun(ctx, `
		SELECT s.* FROM knn_scores s JOIN rankings r USING (study, dataset, variant, task, scaling, distance, k)
		WHERE study = :study
		ORDER BY round(CASE measure WHEN 'accuracy' THEN accuracy WHEN 'macro_f1' THEN macro_f1 ELSE balanced_accuracy END, 12) DESC,
		         s.ties <> r.ties, r.rank`)
	if err != nil {
		return err
	}
	table.Context = []string{"study", "dataset", "task", "ties", "n"}
	return c.print(table)
}

// queryRun runs a query whose :study is this run's.
func (c *comparison) queryRun(ctx context.Context, sql string) (*render.Table, error) {
	return c.query(ctx, sql, query.Params{"study": c.name})
}
