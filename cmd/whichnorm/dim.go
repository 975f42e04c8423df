package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"whichnorm/internal/intake"
	"whichnorm/internal/query"
	"whichnorm/internal/render"
	"whichnorm/pipeline"
)

func init() {
	register(newDimCommand)
	registerFigure("dim", "a scree plot", "dimension-spectrum")
}

func newDimCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "dim FILE",
		Short: "Estimate a table's intrinsic dimension in ten ways",
		Long: `Estimates how many independent directions a table's rows really vary in. Constant
columns are dropped and the rest z-scored. A label or ID column is not measured.

pca-k, pca-bs and pca-cn count principal components, and sepd works on those of
pca-cn, so these four see flat structure in the whole table. fracd counts occupied
boxes. twonn, mle, corrint and dme look at each row's nearest rows, so they follow a
curved surface too. These last five count equal rows once.

The columns are estimator, value and note. An estimator that is undefined on the
table has no value, and its note says why.`,
		Example: `  whichnorm dim cells.csv --label kind
  whichnorm dim embeddings.npy --format csv
  whichnorm dim cells.csv && whichnorm report dimension-spectrum --param study='dim cells.csv'`,
	}
	file := addFileFlags(command)
	flags := command.Flags()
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
		b.Dimensions(loaded.Set)
		name := runName(command, file)
		return a.execute(command.Context(), name, b.Graph, func(run *pipeline.Result) error {
			if err := a.printReading(run, loaded); err != nil {
				return err
			}
			return a.printDimensions(command.Context(), name)
		})
	}
	return replayable(command)
}

func (a *app) printDimensions(ctx context.Context, name string) error {
	db, err := a.openResults()
	if err != nil {
		return err
	}
	defer db.Close()
	// People get whole counts, two decimals, and what each estimator looks at.
	columns := "value, note"
	if !a.format.ForPrograms() {
		columns = `iif(position <= 4, CAST(value AS INTEGER), round(value, 2)) AS value,
			coalesce(iif(value IS NULL, 'undefined: ', '') || note, meaning) AS note`
	}
	params := query.Params{"study": name}
	table, err := db.Query(ctx, `SELECT estimator, `+columns+`
		FROM dimensions JOIN dimension_estimators USING (estimator) WHERE study = :study ORDER BY position`, params)
	if err != nil {
		return err
	}
	if err := a.print(table); err != nil || a.format != render.Terminal {
		return err
	}
	advice, err := db.Query(ctx, dimensionAdvice, params)
	if err != nil {
		return err
	}
	fmt.Fprintln(a.stdout)
	for _, line := range advice.Rows {
		fmt.Fprintln(a.stdout, line[0])
	}
	return nil
}

// dimensionAdvice gives the lines that say how to read the estimates. It passes over
// those with a warning. Neighbours understate a dimension past log2 of the rows.
const dimensionAdvice = `
WITH near AS (
  SELECT min(value) AS low, printf('%.1f', min(value)) AS lowest, printf('%.1f', max(value)) AS highest, group_concat(estimator, ', ') AS names
  FROM dimensions WHERE study = :study AND estimator IN ('twonn', 'mle', 'corrint') AND note IS NULL
), facts AS (
  SELECT * FROM near, dimension_sets JOIN dimensions USING (study) WHERE study = :study AND estimator = 'pca-cn'
)
SELECT printf('Near each row, the data have a dimension of about %s (%s).', iif(lowest = highest, lowest, lowest || ' to ' || highest), names)
FROM facts WHERE low IS NOT NULL
UNION ALL
SELECT printf('That is likely too low: %,d distinct rows are few for so many dimensions.', distinct_rows)
FROM facts WHERE low > log2(distinct_rows)
UNION ALL
SELECT printf('As a whole, the data spread along %,d of %,d possible directions (pca-cn).', value, d) FROM facts WHERE d > 1
UNION ALL
SELECT printf('Only %,d of the %,d rows are distinct. The last five estimators count each once.', distinct_rows, n)
FROM facts WHERE d > 0 AND n > distinct_rows
UNION ALL
SELECT iif(d > 0, 'The estimators measure different things, so read them as a range, not as one number.',
           'No column varies, so all rows are one point.') FROM facts`
