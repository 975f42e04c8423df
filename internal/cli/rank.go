package cli

import (
	"context"

	"github.com/spf13/cobra"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
	"whichnorm/study"
)

func newRankCommand(a *app) *cobra.Command {
	var file study.File
	var ranking study.Ranking
	var lowerIsBetter bool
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
			if command.Flags().Changed("lower-is-better") {
				ranking.LowerIsBetter = &lowerIsBetter
			}
			b := a.newBuilder()
			notes, err := b.Rank(file, ranking)
			if err != nil {
				return err
			}
			name := runName(command, &file)
			return a.execute(command.Context(), name, b.Graph, func(result *pipeline.Result) error {
				lines, err := notes.From(result)
				if err != nil {
					return err
				}
				for _, line := range lines {
					a.notef("%s: %s", file.DatasetName(), line)
				}
				return a.printRanks(command.Context(), name, intake.FileTitle(file.Path))
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&lowerIsBetter, "lower-is-better", false, "the scores are errors, losses or times (default: if they are named so, as rmse is)")
	flags.Float64Var(&ranking.Alpha, "alpha", 0.05, "the `LEVEL` of the tests")
	addListFlag(command, &ranking.Method, "method", parseText, "the columns that name a row's method (default: detected)")
	addListFlag(command, &ranking.Dataset, "dataset", parseText, "the columns that name a row's data set (default: detected)")
	flags.Var(textValue{&ranking.Score}, "score", "the `COLUMN` of scores in a long table (default: the one obvious column)")
	addListFlag(command, &file.Drop, "drop", parseText, "columns to leave out")
	addListFlag(command, &file.Keep, "keep", parseText, "columns to rank although they look like counts, deviations or means")
	addLayoutFlags(command, &file.Layout)
	return a.withPlotAndPage(replayable(command), "a critical-difference diagram")
}

func (a *app) printRanks(ctx context.Context, study, title string) error {
	found, err := readAnswer(ctx, a, study, answer.ReadRank)
	if err != nil {
		return err
	}
	if a.format != render.Terminal {
		return a.print(found.Table())
	}
	table := found.Table().Without("friedman_p", "critical_difference") // All rows share them, and the verdict gives them.
	table.Title = title + ": " + found.Design() + ", and earns a higher rank"
	return a.printWith(table, found.Verdict())
}
