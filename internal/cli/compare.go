package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/export"
	"whichnorm/internal/present/render"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	"whichnorm/stages/predict"
	"whichnorm/stages/verdict"
	"whichnorm/study"
)

// A comparison is one call of compare: its flags, and then its tasks.
type comparison struct {
	*app
	file       *study.File
	grid       study.Grid
	measure    score.Measure
	reductions []study.Reduction
	predict    string // The file of new rows.

	out, predictionsPath, confusionPath string

	name              string // Of the run.
	known, fresh      *study.Loaded
	judged, predicted *pipeline.Node // predicted and fresh are nil without new rows.
	refitted          *pipeline.Node // nil without reductions.
}

func newCompareCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "compare FILE",
		Short: "Find the distance, scaling and k that suit a table, and whether the gain is real",
		Long: `Classifies each row by its nearest other rows under every setting, and tests
whether the best one beats the plain default (l2, zscore, k = 5) by more than luck.

By default it tries p = 0.01, 0.1, 0.5, 1, 2, 4, 10 and inf and the cosine distance,
three scalings, and k = 1, 3, 5, 7, 11. A list such as --p replaces its own part.

--reduce ranks the settings after a reduction, and says whether the best p moves.
A method that reads the label never sees that of a row which it is scored on.

The terminal gets a short answer. Any other --format gets every setting, best first,
or with --predict the new rows' classes; the verdict then goes to standard error.`,
		Example: `  whichnorm compare cells.csv --label kind
  whichnorm compare visits.xlsx --label outcome --group patient --score balanced_accuracy
  whichnorm compare cells.csv --p 0.5,1,2 --k 3,9 --format csv > scores.csv
  whichnorm compare genes.csv --reduce pca:10,forward:5
  whichnorm compare cells.csv --predict new.csv --out labelled.csv
  whichnorm compare cells.csv --save-predictions rows.csv --save-confusion confusion.csv`,
	}
	c := &comparison{app: a, file: addFileFlags(command), measure: score.Accuracy}
	addTimeFlag(command, c.file)
	addGridFlags(command, &c.grid, "p", "distance", "k", "scaling", "ties")
	flags := command.Flags()
	flags.Var(textValue{&c.measure}, "score", "the `SCORE` to rank by: accuracy (default), balanced_accuracy or macro_f1")
	completeWith(command, "score", string(score.Accuracy), string(score.BalancedAccuracy), string(score.MacroF1))
	methods := slices.DeleteFunc(reduce.Names(), func(name string) bool { return name == string(reduce.Degree) })
	addListFlag(command, &c.reductions, "reduce", parseText, "reductions to compare after, each METHOD or METHOD:DIMS: "+strings.Join(methods, ", "))
	completeWith(command, "reduce", methods...)
	flags.StringVar(&c.predict, "predict", "", "label the rows of `FILE` with the best setting, and score those that have a label")
	flags.StringVar(&c.out, "out", "", "write the classes that --predict finds to `FILE`")
	flags.StringVar(&c.predictionsPath, "save-predictions", "", "write each row's leave-one-out class under the best setting to `FILE`")
	flags.StringVar(&c.confusionPath, "save-confusion", "", "write the best setting's leave-one-out confusion matrix to `FILE`")
	command.RunE = func(command *cobra.Command, _ []string) error {
		c.name = runName(command, c.file)
		if err := c.checkPaths(); err != nil {
			return err
		}
		graph, err := c.build()
		if err != nil {
			return err
		}
		return a.execute(command.Context(), c.name, graph, func(run *pipeline.Result) error { return c.show(command.Context(), run) })
	}
	return a.withPlotAndPage(replayable(command), "each distance's score and its interval")
}

func (c *comparison) checkPaths() error {
	if c.out != "" && c.predict == "" {
		return usageErrorf("--out takes the classes that --predict finds; to save the scores, use --format csv > %s", c.out)
	}
	if c.predict == intake.Stdin && c.file.Path == intake.Stdin {
		return usageErrorf("standard input can hold only one table; name a file for --predict")
	}
	outputs := []struct{ flag, path string }{{"--out", c.out}, {"--save-predictions", c.predictionsPath}, {"--save-confusion", c.confusionPath}}
	for i, output := range outputs {
		if err := c.checkTable(output.flag, output.path, c.file.Path, c.predict); err != nil {
			return err
		}
		for _, earlier := range outputs[:i] {
			if output.path != "" && export.SameFile(output.path, earlier.path) {
				return usageErrorf("%s and %s both name %s; give each a file of its own", earlier.flag, output.flag, output.path)
			}
		}
	}
	return nil
}

func (c *comparison) build() (graph *pipeline.Graph, err error) {
	if at := slices.IndexFunc(c.grid.Named, metric.Distance.NonNegative); at >= 0 && c.grid.Scalings == nil {
		c.grid.Scalings = []scale.Method{scale.MinMax}
		c.notef("the %v distance takes no negative values, so only the minmax scaling is tried; --scaling names others", c.grid.Named[at])
	}
	c.grid = c.grid.Over(study.CompareGrid())
	if err := c.checkReductions(); err != nil {
		return nil, err
	}
	b := c.newBuilder()
	if c.known, err = b.Load(*c.file, intake.LabelRequired); err != nil {
		return nil, err
	}
	if c.predict != "" {
		if c.fresh, err = b.LoadLike(c.known, c.predict); err != nil {
			return nil, err
		}
		c.fresh.Node.Keep() // Or its IDs would be parsed a second time.
	}
	set := b.Checked(c.known.Set, c.grid)
	c.judged = b.Judge(set, c.grid, c.measure, c.reductions).Keep()
	if c.reductions != nil {
		b.Compare(set, c.grid, study.Reduction{}) // To tell whether the best p moves.
		c.refitted = b.Refit(set, c.judged, c.fresh)
	}
	if c.fresh != nil {
		c.predicted = b.Predict(set, c.judged, c.refitted, c.fresh.Set).Keep()
	}
	return b.Graph, nil
}

func (c *comparison) checkReductions() error {
	if err := study.CheckReductions(c.reductions, c.grid); err != nil {
		return usageErrorf("--reduce: %w", err)
	}
	for _, r := range c.reductions {
		if c.predict != "" && !prereduce.PlacesNewRows(r.Method) {
			return usageErrorf("--reduce %s places only the rows that it was drawn from, so it cannot serve --predict; use pca or mds-classical", r)
		}
	}
	return nil
}

// show prints and saves what a finished run found.
func (c *comparison) show(ctx context.Context, run task.Loader) error {
	found, err := readAnswer(ctx, c.app, c.name, answer.ReadCompare)
	if err != nil {
		return err
	}
	var fresh export.Predictions
	if c.fresh != nil {
		in := task.NewReader(run)
		predicted := predict.Predicted.Of(c.predicted).Read(in)
		if fresh, err = c.rowsOf(c.fresh, in); err != nil {
			return err
		}
		fresh.Winners, fresh.Shares = predicted.Winners, predicted.Shares
		err = saveTable(ctx, c.out, fresh.Table)
	}
	if err := cmp.Or(errors.Join(err, c.saveKnownRows(ctx, run)), c.printReading(run, c.known, c.fresh)); err != nil {
		return err
	}
	if c.format == render.Terminal {
		return c.printSummary(ctx, found, fresh)
	}
	c.note(append(found.Reductions(), found.Verdict())...)
	if found.Holdout != nil {
		c.note(found.Holdout.Sentence())
	}
	if c.fresh == nil || c.out != "" {
		return c.print(found.Table(c.format))
	}
	return fresh.Table().Write(ctx, c.stdout, c.format)
}

// rowsOf returns predictions that still lack their winners.
func (c *comparison) rowsOf(file *study.Loaded, in *task.Reader) (export.Predictions, error) {
	rows, truth, training := file.Rows.Read(in), file.Labels.Read(in), c.known.Labels.Read(in)
	if in.Err != nil {
		return export.Predictions{}, in.Err
	}
	return export.Predictions{Rows: rows, Training: training[0], Truth: truth}, nil
}

func (c *comparison) saveKnownRows(ctx context.Context, run task.Loader) error {
	if c.predictionsPath == "" && c.confusionPath == "" {
		return nil
	}
	in := task.NewReader(run)
	outcomes, labels := verdict.Outcomes.Of(c.judged).Read(in), c.known.Labels.Read(in)
	if in.Err != nil {
		return in.Err
	}
	err := saveTable(ctx, c.confusionPath, func() export.Table { return export.Confusion(labels[0], outcomes) })
	if err != nil || c.predictionsPath == "" {
		return err
	}
	known, err := c.rowsOf(c.known, in)
	if err != nil {
		return err
	}
	known.Winners = outcomes.Winners(known.Training)
	return saveTable(ctx, c.predictionsPath, known.Table)
}

// saveTable writes in the format that the name asks for, unless there is no name.
func saveTable(ctx context.Context, path string, table func() export.Table) error {
	if path == "" {
		return nil
	}
	format, _ := export.NamedFormat(path)
	return table().Save(ctx, path, format)
}

func (c *comparison) printSummary(ctx context.Context, found answer.Compare, fresh export.Predictions) error {
	if err := c.printWith(found.Table(c.format), append(found.Context(), found.Reductions()...), []string{found.Verdict()}); err != nil {
		return err
	}
	if c.out != "" {
		fmt.Fprintf(c.stdout, "\nThe best setting's classes for the new rows are in %s.\n", render.Printable(c.out))
	} else if c.fresh != nil {
		const mostShown = 20
		more := max(0, len(fresh.Winners)-mostShown)
		fresh.Winners = fresh.Winners[:len(fresh.Winners)-more]
		fmt.Fprint(c.stdout, "\nThe best setting's classes for the new rows:\n\n")
		if err := fresh.Table().Write(ctx, c.stdout, c.format); err != nil {
			return err
		}
		if more > 0 {
			fmt.Fprintf(c.stdout, "... and %d more; --out FILE or --format csv gives them all.\n", more)
		}
	}
	if found.Holdout != nil {
		fmt.Fprintf(c.stdout, "\n%s\n", found.Holdout.Sentence())
	}
	_, err := fmt.Fprint(c.stdout, "\n", found.ScikitLearn())
	return err
}
