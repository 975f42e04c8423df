package main

import (
	"context"
	"fmt"
	"strings"

	"whichnorm/internal/attribution"
	"whichnorm/internal/corpus"
	"whichnorm/internal/query"
	"whichnorm/internal/render"
	"whichnorm/internal/verdict"
	"whichnorm/stages/attribute"
)

// How many rows a terminal gets. The other formats get them all.
const shownSettings, shownCandidates = 10, 5

type attributeAnswer struct {
	study   string
	options corpus.Options
	best    attribution.Setting
	verdict attribute.Verdict
	claims  []attribute.Claim
}

func (a *app) printSettings(ctx context.Context, answer attributeAnswer) error {
	columns := `rank, distance, features, accuracy, ci_low, ci_high, macro_f1`
	if a.format.ForPrograms() {
		columns = `study, dataset, task, scaling, ties, k, distance, p, n, tnnsc, accuracy, ci_low, ci_high,
			sensitivity, specificity, balanced_accuracy, macro_f1, tied_rows, features`
	}
	table, err := a.query(ctx, `SELECT `+columns+` FROM attribution_scores WHERE study = :study ORDER BY rank`, query.Params{"study": answer.study})
	if err != nil {
		return err
	}
	v, unit := answer.verdict, "text"
	if answer.options.Slice > 0 {
		unit = "slice"
	}
	table.Title = fmt.Sprintf("%d texts by %d authors; each %s goes to the author of the nearest other text", v.Texts, v.Authors, unit)
	lines := answer.howSure()
	if a.format == render.Terminal && len(table.Rows) > shownSettings {
		table.Rows = table.Rows[:shownSettings]
		lines = append(lines, fmt.Sprintf("All %d settings: whichnorm report attribute-settings", v.Settings))
	}
	return a.printExplained(table, lines)
}

// printExplained puts sentences below a terminal's table, and keeps them out of
// the formats that go into files.
func (a *app) printExplained(table *render.Table, lines []string) error {
	if err := a.print(table); err != nil {
		return err
	}
	for i, line := range lines {
		lines[i] = render.Printable(line)
	}
	if a.format != render.Terminal {
		a.notef("%s", strings.Join(lines, "\n"))
		return nil
	}
	_, err := fmt.Fprintf(a.stdout, "\n%s\n", strings.Join(lines, "\n"))
	return err
}

func (answer attributeAnswer) name(s attribution.Setting) string {
	return fmt.Sprintf("%s on %d %s", s.Name, s.Features, answer.options.Features)
}

// howSure says what the known texts show about the best setting.
func (answer attributeAnswer) howSure() []string {
	v, best := answer.verdict, answer.name(answer.best)
	if v.Texts == v.Authors {
		return []string{"Setting: " + best + ". No author has two texts, so nothing could be tested."}
	}
	tested := fmt.Sprintf("the %d known texts", v.Texts)
	if answer.options.Slice > 0 {
		tested = "the slices of " + tested
	}
	lines := []string{fmt.Sprintf("Best: %s, which gets %.1f%% of %s right.", best, 100*v.Accuracy, tested)}
	if v.Settings == 1 {
		lines[0] = "Setting" + strings.TrimPrefix(lines[0], "Best")
	}
	if v.Tied > 1 {
		lines = append(lines, fmt.Sprintf("%d of the %d settings score the same: these texts cannot tell them apart.", v.Tied, v.Settings))
	}
	if v.Accuracy-v.Corrected >= 0.005 && v.Settings > 1 {
		lines = append(lines, fmt.Sprintf("Less the luck of being the best of %d, expect about %.0f%% on new texts.", v.Settings, 100*v.Corrected))
	}
	usual := attribution.Setting{Method: attribution.Delta, Features: v.UsualFeatures}
	against := fmt.Sprintf("the usual %s (%.1f%%", answer.name(usual), 100*v.Usual)
	switch {
	case answer.best == usual:
	case v.Accuracy <= v.Usual:
		lines = append(lines, fmt.Sprintf("It does no better than %s).", against))
	case v.UsualP <= verdict.Level:
		lines = append(lines, fmt.Sprintf("It beats %s) by more than luck (p = %.2g).", against, v.UsualP))
	default:
		lines = append(lines, fmt.Sprintf("Its lead over %s) may be luck (p = %.2g).", against, v.UsualP))
	}
	if v.ChanceP > verdict.Level {
		lines = append(lines, fmt.Sprintf("These texts do not show that it beats guessing: shuffled authors often score as well (p = %.2g).", v.ChanceP))
	}
	return lines
}

func (a *app) printClaims(answer attributeAnswer) error {
	table := render.NewTable("text", "rank", "author", "distance", "share", "outside")
	var lines []string
	for _, claim := range answer.claims {
		outside := render.Null()
		if tested := claim.Outside(); tested != nil {
			outside = render.Bool(*tested)
		}
		if a.format != render.Terminal || claim.Rank <= shownCandidates {
			table.Add(render.Text(claim.Text), render.Int(claim.Rank), render.Text(claim.Author), render.Real(claim.Distance), render.Real(claim.Share), outside)
		}
		if claim.Rank == 1 {
			lines = append(lines, describeClaim(claim))
		}
	}
	return a.printExplained(table, append(append(lines, ""), answer.howSure()...))
}

func describeClaim(c attribute.Claim) string {
	nearest := fmt.Sprintf("%s: nearest to %s, whom %.0f%% of the draws of half the features chose.", c.Text, c.Author, 100*c.Share)
	switch c.Fit {
	case attribution.Untested:
		return nearest + " Too few known texts share an author to notice an absent one."
	case attribution.Marginal:
		return nearest + " Yet its author may be absent: it lies farther from every candidate than any known text from its own author. More known texts would tell."
	case attribution.Far:
		return fmt.Sprintf("%s: no candidate is near enough. %s is nearest, but known texts lie nearer to their own authors.", c.Text, c.Author)
	case attribution.Foreign:
		return c.Text + ": no candidate is near enough. It has few of the known texts' commonest features; check its language, and --features."
	}
	return nearest
}
