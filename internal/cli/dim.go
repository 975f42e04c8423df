package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
)

func newDimCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "dim FILE",
		Short: "Estimate a table's intrinsic dimension in ten ways",
		Long: `Estimates how many independent directions a table's rows really vary in. Constant
columns are dropped and the rest scaled. A label or ID column is not measured, nor is
a row so far away that it would outweigh all the others.

pca-k, pca-bs and pca-cn count principal components, and sepd works on those of
pca-cn, so these four see flat structure in the whole table. fracd counts occupied
boxes. twonn, mle, corrint and dme look at each row's nearest rows, so they follow a
curved surface too. These last five count equal rows, and near copies, once.

The columns are estimator, value and note. An estimator that is undefined on the
table has no value, and its note says why.`,
		Example: `  whichnorm dim cells.csv --label kind
  whichnorm dim embeddings.npy --scaling none --format csv
  whichnorm dim cells.csv && whichnorm report dimension-spectrum --param study='dim cells.csv'`,
	}
	file := addFileFlags(command)
	flags, scaling := command.Flags(), scale.ZScore
	flags.Var(textValue{&scaling}, "scaling", "the `SCALING` of columns: zscore, minmax, or none for pixels, embeddings and principal components (default zscore)")
	completeWith(command, "scaling", scale.Names...)
	flags.Lookup("label").Usage = "a `COLUMN` of classes to leave out, by name or by number from 1 (default: the one obvious column, if any)"
	flags.Lookup("group").Hidden, flags.Lookup("duplicates").Hidden = true, true
	command.RunE = func(command *cobra.Command, _ []string) error {
		if flags.Changed("group") || flags.Changed("duplicates") {
			return usageErrorf("dim takes neither --group nor --duplicates: each estimator has its own rule for equal rows, and --drop leaves a column out")
		}
		b := a.newBuilder()
		loaded, err := b.Load(*file, intake.LabelOptional)
		if err != nil {
			return err
		}
		b.RobustDimensions(loaded.Set, scaling)
		name := runName(command, file)
		return a.execute(command.Context(), name, b.Graph, func(run *pipeline.Result) error {
			found, err := readAnswer(command.Context(), a, name, answer.ReadDimension)
			if err := cmp.Or(err, a.printReading(run, loaded)); err != nil {
				return err
			}
			if a.format != render.Terminal {
				return a.print(found.Table(a.format))
			}
			return a.printWith(found.Table(a.format), found.Sentences())
		})
	}
	return a.withPlotAndPage(replayable(command), "a scree plot")
}
