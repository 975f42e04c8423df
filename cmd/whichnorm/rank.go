package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/intake"
	"whichnorm/internal/render"
	"whichnorm/internal/userfile"
	"whichnorm/pipeline"
	"whichnorm/stages/rank"
	"whichnorm/study"
)

func init() {
	register(newRankCommand)
	registerFigure("rank", "a critical-difference diagram", "rank-diagram")
}

func newRankCommand(a *app) *cobra.Command {
	var file study.File
	var ranking study.Ranking
	command := &cobra.Command{
		Use:   "rank FILE",
		Short: "Rank methods across data sets, and test whether they differ",
		Long: `Ranks the methods in a table of scores, and tests the differences: Friedman's
test of all, Nemenyi's critical difference, and Wilcoxon's test of each method
against the best, with Holm's correction. A higher mean rank is better.

A wide table has a row for each data set and a column for each method. A long
one has a row for each score, with columns for the data set and the method.
A data set that lacks a score is left out. FILE may be - for standard input.`,
		Example: `  whichnorm rank accuracy.csv
  whichnorm rank errors.xlsx --lower-is-better --alpha 0.1
  whichnorm rank runs.csv --method model,k --dataset task --score f1`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if file.Path = args[0]; !(ranking.Alpha > 0 && ranking.Alpha < 1) {
				return usageErrorf("--alpha %g: use a level between 0 and 1, such as 0.05", ranking.Alpha)
			}
			b := a.newBuilder()
			methods, err := b.Rank(file, ranking)
			if err != nil {
				return err
			}
			return a.execute(command.Context(), runName(command, &file), b.Graph, func(result *pipeline.Result) error {
				rows, err := methods.From(result)
				if err != nil {
					return err
				}
				return a.printRanks(userfile.Title(file.Path), rows)
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&ranking.LowerIsBetter, "lower-is-better", false, "the scores are errors, losses or times")
	flags.Float64Var(&ranking.Alpha, "alpha", 0.05, "the `LEVEL` of the tests")
	addListFlag(command, &ranking.Method, "method", parseText, "the columns that name a row's method (default: detected)")
	addListFlag(command, &ranking.Dataset, "dataset", parseText, "the columns that name a row's data set (default: detected)")
	flags.Var(textValue{&ranking.Score}, "score", "the `COLUMN` of scores in a long table (default: the one obvious column)")
	addListFlag(command, &file.Drop, "drop", parseText, "columns to leave out")
	addListFlag(command, &file.Keep, "keep", parseText, "columns to rank although they look like counts, deviations or means")
	addLayoutFlags(command, &file.Layout)
	return replayable(command)
}

func (a *app) printRanks(title string, rows []rank.Row) error {
	table := render.NewTable("method", "mean_rank", "friedman_p", "critical_difference", "tied_with_best", "wilcoxon_p", "holm_p", "mean_score")
	for _, r := range rows {
		table.Add(render.Text(r.Method), render.Real(r.MeanRank), render.Real(r.FriedmanP), render.Real(r.CriticalDifference),
			render.Bool(r.TiedWithBest), render.Optional(r.WilcoxonP), render.Optional(r.HolmP), render.Real(r.MeanScore))
	}
	if a.format != render.Terminal {
		return a.print(table)
	}
	table.Columns = slices.Delete(table.Columns, 2, 4) // The verdict gives the two that all rows share.
	for i, row := range table.Rows {
		table.Rows[i] = slices.Delete(row, 2, 4)
	}
	better := "higher"
	if rows[0].LowerIsBetter {
		better = "lower"
	}
	table.Title = fmt.Sprintf("%s: %d methods on %d data sets; a %s score is better, and earns a higher rank", title, len(rows), rows[0].Datasets, better)
	if err := a.print(table); err != nil {
		return err
	}
	_, err := fmt.Fprintf(a.stdout, "\n%s\n", rankVerdict(rows))
	return err
}

// rankVerdict reads the tests in their order: the later ones count only once
// Friedman's has found a difference.
func rankVerdict(rows []rank.Row) string {
	best, others := rows[0], rows[1:]
	lead := intake.Shown(best.Method) + " ranks first"
	if others[0].MeanRank == best.MeanRank {
		lead = intake.Shown(best.Method) + " shares first place"
	}
	if best.FriedmanP >= best.Alpha {
		return fmt.Sprintf("No difference is shown at level %g (Friedman p = %.2g): %s, but that may be chance.", best.Alpha, best.FriedmanP, lead)
	}
	beaten := func(isBeaten func(rank.Row) bool) string {
		var behind, level []string
		for _, r := range others {
			if isBeaten(r) {
				behind = append(behind, intake.Shown(r.Method))
			} else {
				level = append(level, intake.Shown(r.Method))
			}
		}
		switch {
		case behind == nil:
			return "cannot be told from any other method"
		case level == nil:
			return "beats every other method"
		}
		return fmt.Sprintf("beats %s, but cannot be told from %s", someMethods(behind), someMethods(level))
	}
	return fmt.Sprintf("The methods differ at level %g (Friedman p = %.2g), and %s.\nBy Nemenyi's test (critical difference %.3g) it %s.\nBy Wilcoxon's test with Holm's correction it %s.",
		best.Alpha, best.FriedmanP, lead, best.CriticalDifference,
		beaten(func(r rank.Row) bool { return !r.TiedWithBest }),
		beaten(func(r rank.Row) bool { return *r.HolmP < best.Alpha && *r.Losses > *r.Wins }))
}

func someMethods(names []string) string {
	switch last := len(names) - 1; {
	case last == 0:
		return names[0]
	case last < 5:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return fmt.Sprintf("%d methods", len(names))
}
