package cli

import (
	"github.com/spf13/cobra"

	"whichnorm/internal/analysis/classify"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
	"whichnorm/study"
)

func newClassifyCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "classify FILE",
		Short: "Score the Lorentzian classifier on a table, beside Bayes, kNN and SVMs",
		Long: `Trains on a third of each class and tests on the rest, over many random splits.

ldcmf is the Lorentzian classifier, a vote among the best pairs of columns, and
control is the same with the Euclidean distance. Naive Bayes, 3 nearest neighbours
and two SVMs run on the same pairs, and also on all columns (tuning "all").

Filling, scaling, the choice of pairs and the tuning see only the training rows, and
no group or set of copies is divided. --tuning published tunes on the test rows as
the Lorentzian paper did, which flatters every score.`,
		Example: `  whichnorm classify cells.csv --label kind
  whichnorm classify visits.csv --label outcome --group patient
  whichnorm classify cells.csv --tuning nested,published --format csv
  whichnorm classify large.csv --sample 4000 --splits 20`,
	}
	file := addFileFlags(command)
	addTimeFlag(command, file)
	var options study.Classification
	var subset split.Subset
	command.Flags().IntVar(&options.Splits, "splits", 0, "split the rows `N` times, from 2 to 10,000 (default 100, and down to 10 for a large table)")
	command.Flags().IntVar(&subset.Sample, "sample", 0, "use about `N` rows, drawn from each class in proportion")
	addListFlag(command, &options.Tunings, "tuning", parseText, "nested (default), on the training rows, or published, on the test rows")
	completeWith(command, "tuning", string(classify.Nested), string(classify.Published))
	command.RunE = func(command *cobra.Command, _ []string) error {
		options.Rows = map[string]split.Subset{file.DatasetName(): subset}
		if err := options.Check(); err != nil {
			return usageError{err}
		}
		b := a.newBuilder()
		loaded, err := b.Load(*file, intake.LabelRequired)
		if err != nil {
			return err
		}
		loaded.Filling = intake.TrainingMean
		b.Classify(loaded.Set, options)
		name := runName(command, file)
		return a.execute(command.Context(), name, b.Graph, func(run *pipeline.Result) error {
			found, err := readAnswer(command.Context(), a, name, answer.ReadClassify)
			if err != nil {
				return err
			}
			if err := a.printReading(run, loaded); err != nil {
				return err
			}
			if a.format != render.Terminal {
				a.note(found.Verdict()...)
				return a.print(found.Table(a.format))
			}
			return a.printWith(found.Table(a.format), found.Context(), found.Verdict())
		})
	}
	return a.withPlotAndPage(replayable(command), "each classifier's accuracy")
}
