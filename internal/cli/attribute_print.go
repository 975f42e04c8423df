package cli

import (
	"context"
	"fmt"
	"slices"

	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
)

// How many rows a terminal gets. The other formats get them all.
const shownSettings, shownCandidates = 10, 5

func (a *app) printSettings(ctx context.Context, study string, found answer.Attribute) error {
	columns := `rank, distance, features, accuracy, ci_low, ci_high, macro_f1`
	if a.format.ForPrograms() {
		columns = `study, dataset, task, scaling, ties, k, distance, p, n, tnnsc, accuracy, ci_low, ci_high,
			sensitivity, specificity, balanced_accuracy, macro_f1, tied_rows, features`
	}
	table, err := a.query(ctx, `SELECT `+columns+` FROM attribution_scores WHERE study = :study ORDER BY rank`, query.Params{"study": study})
	if err != nil {
		return err
	}
	unit := "text"
	if found.Slice > 0 {
		unit = "slice"
	}
	table.Title = fmt.Sprintf("%d texts by %d authors; each %s goes to the author of the nearest other text", found.Texts, found.Authors, unit)
	lines := found.HowSure()
	if a.format == render.Terminal && len(table.Rows) > shownSettings {
		table.Rows = table.Rows[:shownSettings]
		lines = append(lines, fmt.Sprintf("All %d settings: whichnorm report attribute-settings", found.Settings))
	}
	return a.printExplained(table, lines)
}

// printExplained puts sentences below a terminal's table, and keeps them out of
// the formats that go into files.
func (a *app) printExplained(table *render.Table, paragraphs ...[]string) error {
	if a.format == render.Terminal {
		return a.printWith(table, paragraphs...)
	}
	err := a.print(table)
	for _, line := range slices.Concat(paragraphs...) {
		a.notef("%s", render.Printable(line))
	}
	return err
}

func (a *app) printClaims(found answer.Attribute) error {
	table := render.NewTable("text", "rank", "author", "distance", "share", "outside")
	for _, claim := range found.Claims {
		outside := render.Null()
		if claim.Outside != nil {
			outside = render.Bool(*claim.Outside)
		}
		if a.format != render.Terminal || claim.Rank <= shownCandidates {
			table.Add(render.Text(claim.Text), render.Int(claim.Rank), render.Text(claim.Author), render.Real(claim.Distance), render.Real(claim.Share), outside)
		}
	}
	return a.printExplained(table, found.Attributions(), found.HowSure())
}
