package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/export"
	"whichnorm/internal/present/render"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	stage "whichnorm/stages/compare"
	"whichnorm/stages/load"
	"whichnorm/study"
)

// A comparison is one call of compare: its flags, and then its tasks.
type comparison struct {
	*app
	file       *study.File
	grid       study.Grid
	options    compare.Options
	reductions []reduce.Options
	predict    string // The file of new rows.

	out, predictionsPath, confusionPath, modelPath string

	name               string // Of the run.
	known, fresh       *study.Loaded
	judged             study.Judged
	model              task.Input[*compare.Model]      // If it is to be saved.
	predicted, heldOut task.Input[compare.Predictions] // Of the new rows and the known, if asked for.
}

func newCompareCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "compare FILE",
		Short: "Find the distance, scaling and k that suit a table, and whether the gain is real",
		Long: `Predicts each row from its nearest other rows under every setting, and tests whether
the best one beats the baseline (by default l2, zscore and k = 5) by more than luck.

The default search tries six norms, cosine, four scalings, three learned distances,
and k up to 51 with triangular votes. Of a large table it scores 5,000 rows.

Any of --p, --distance, --scaling, --k, --ties, --reduce and --grid runs a fixed grid
on every row instead: p = 0.01, 0.1, 0.5, 1, 2, 4, 10 and inf and cosine, the scalings
none, zscore and minmax, and k = 1, 3, 5, 7 and 11. A list replaces its own part.
Without --scaling, a distance that refuses negative cells gets one scaling: minmax if
--distance names minmax, and otherwise none. The baseline is scored even if the lists
leave it out, but cannot then be chosen.
--votes and --learn add settings to a grid, and narrow the default search.

--reduce ranks the settings after a reduction, and says whether the best p moves.
No row is scored under a distance or a reduction that saw its label.

The terminal gets a short answer. Any other --format gets every setting, best first,
or with --predict the new rows' predictions; the verdict then goes to standard error.`,
		Example: `  whichnorm compare cells.csv --label kind
  whichnorm compare houses.csv --target price --score mae
  whichnorm compare visits.xlsx --label outcome --group patient --score balanced_accuracy
  whichnorm compare cells.csv --p 0.5,1,2 --k 3,9 --format csv > scores.csv
  whichnorm compare genes.csv --reduce pca:10,forward:5
  whichnorm compare cells.csv --predict new.csv --out labelled.csv
  whichnorm compare cells.csv --save-model cells.model
  whichnorm compare cells.csv --save-predictions rows.csv --save-confusion confusion.csv`,
	}
	c := &comparison{app: a, file: addFileFlags(command)}
	addTimeFlag(command, c.file)
	addGridFlags(command, &c.grid, "p", "distance", "k", "scaling", "ties")
	flags, o := command.Flags(), &c.options
	flags.Var(textValue{&c.file.Target}, "target", "the `COLUMN` of numbers to predict, in place of --label")
	flags.Var(textValue{&o.Measure}, "score", "the `SCORE` to rank by: accuracy (default), balanced_accuracy, macro_f1 or auc; with --target, r2 (default) or mae")
	completeWith(command, "score", "accuracy", "balanced_accuracy", "macro_f1", "auc", "r2", "mae")
	addListFlag(command, &o.Votes, "votes", parseText, "ways to vote: equal, or triangular, which favours the nearer neighbours")
	completeWith(command, "votes", "equal", "triangular")
	addListFlag(command, &o.Learners, "learn", parseText, "distances to learn from the labels: none, weights, discriminant or matrix")
	completeWith(command, "learn", "none", "weights", "discriminant", "matrix")
	flags.Func("grid", "`norms` runs the fixed grid of 135 settings on every row", func(name string) error {
		if o.Grid = strings.EqualFold(name, "norms"); !o.Grid {
			return errors.New("the only grid is norms")
		}
		return nil
	})
	completeWith(command, "grid", "norms")
	flags.Func("baseline", "the `SETTING` that the verdict compares with, such as distance=l2,scaling=none,k=5", func(text string) (err error) {
		o.Baseline, err = compare.ParseBaseline(text)
		return err
	})
	flags.Func("rows", "how many rows to score, each against all rows: `N|all` (default: 5000, or all in a grid)", func(text string) (err error) {
		o.Rows, err = compare.ParseRows(text)
		return err
	})
	methods := slices.DeleteFunc(reduce.Names(), func(name string) bool { return name == string(reduce.Degree) })
	addListFlag(command, &c.reductions, "reduce", parseText, "reductions to compare after, each METHOD or METHOD:DIMS: "+strings.Join(methods, ", "))
	completeWith(command, "reduce", methods...)
	flags.StringVar(&c.predict, "predict", "", "predict the rows of `FILE` with the best setting, and score those that have a label")
	flags.StringVar(&c.out, "out", "", "write what --predict finds to `FILE`")
	flags.StringVar(&c.modelPath, "save-model", "", "keep the best setting in `FILE`, for predict; it holds the training rows")
	flags.StringVar(&c.predictionsPath, "save-predictions", "", "write each row's leave-one-out prediction under the best setting to `FILE`")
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
		return usageErrorf("--out takes what --predict finds; to save the scores, use --format csv > %s", c.out)
	}
	if c.predict == intake.Stdin && c.file.Path == intake.Stdin {
		return usageErrorf("standard input can hold only one table; name a file for --predict")
	}
	outputs := []struct {
		flag, path string
		check      func(flag, path string, inputs ...string) error
	}{
		{"--out", c.out, c.checkTable}, {"--save-predictions", c.predictionsPath, c.checkTable},
		{"--save-confusion", c.confusionPath, c.checkTable}, {"--save-model", c.modelPath, c.checkModel},
	}
	for i, output := range outputs {
		if err := output.check(output.flag, output.path, c.file.Path, c.predict); err != nil {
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

// plans returns the plans to score, of which the last is judged.
func (c *comparison) plans() ([]compare.Plan, error) {
	o, numeric := c.grid.Fill(c.options), c.file.Target != study.Column{}
	switch o.Seed, o.Measure = c.seed, o.Measure.Or(numeric); {
	case numeric && c.file.Label != study.Column{}:
		return nil, errors.New("give --label for classes or --target for numbers, not both")
	case numeric && !o.Measure.Numeric():
		return nil, fmt.Errorf("--score %s is for classes; with --target use r2 or mae", o.Measure)
	case !numeric && o.Measure.Numeric():
		return nil, fmt.Errorf("--score %s is for numbers; name their column with --target", o.Measure)
	case numeric && c.confusionPath != "":
		return nil, errors.New("a numeric target has no confusion matrix; use --save-predictions")
	}
	for _, r := range c.reductions {
		if (c.predict != "" || c.modelPath != "") && !prereduce.PlacesNewRows(r.Method) {
			return nil, fmt.Errorf("--reduce %s places only the rows that it was drawn from, so it cannot serve --predict or --save-model; use pca or mds-classical", r)
		}
	}
	if slices.Contains(o.Distances, metric.MinMax) && o.Scalings == nil {
		c.notef("the minmax distance takes no negative values, so only the minmax scaling is tried; --scaling names others")
	}
	return o.Plans(c.reductions)
}

func (c *comparison) build() (*pipeline.Graph, error) {
	plans, err := c.plans()
	if err != nil {
		return nil, usageError{err}
	}
	b := c.newBuilder()
	c.file.KeepSparse = true
	if c.known, err = b.Load(*c.file, intake.LabelRequired); err != nil {
		return nil, err
	}
	if c.predict != "" {
		if c.fresh, err = b.LoadLike(c.known, c.predict); err != nil {
			return nil, err
		}
		c.fresh.Node.Keep() // Or its IDs would be parsed a second time.
	}
	set := b.Checked(c.known.Set, plans[0])
	c.judged = b.Contest(set, plans[len(plans)-1]).Judge()
	c.judged.Verdict.Keep()
	if c.reductions != nil {
		b.Contest(set, plans[0]) // To tell whether the best p moves.
		c.judged.Refit()
	}
	if c.modelPath != "" {
		c.known.Node.Keep()
		c.model = stage.Model.Of(c.judged.Refit().Keep())
	}
	if c.fresh != nil {
		c.predicted = b.Predict(stage.Model.Of(c.judged.Refit()), c.fresh.Set)
	}
	if c.predictionsPath != "" {
		c.heldOut = c.judged.HeldOut()
	}
	return b.Graph, nil
}

// show prints and saves what a finished run found.
func (c *comparison) show(ctx context.Context, run task.Loader) error {
	found, err := readAnswer(ctx, c.app, c.name, answer.ReadCompare)
	if err != nil {
		return err
	}
	in := task.NewReader(run)
	fresh := c.predictionsOf(c.fresh, c.predicted, in)
	if in.Err != nil {
		return in.Err
	}
	err = errors.Join(saveTable(ctx, c.out, func() export.Table { return fresh.Table(true) }), c.saveKnownRows(ctx, in), c.saveModel(ctx, in))
	if err := cmp.Or(err, c.printReading(run, c.known, c.fresh)); err != nil {
		return err
	}
	if c.format == render.Terminal {
		return c.printSummary(ctx, found, fresh, in)
	}
	c.note(append(found.Reductions(), found.Sentence())...)
	if found.Holdout != nil {
		c.note(found.Holdout.Sentence())
	}
	if c.fresh == nil || c.out != "" {
		return c.print(found.Table(c.format))
	}
	return fresh.Table(true).Write(ctx, c.stdout, c.format)
}

// predictionsOf reads nothing for predictions that were not asked for.
func (c *comparison) predictionsOf(file *study.Loaded, predicted task.Input[compare.Predictions], in *task.Reader) (p export.Predictions) {
	if predicted.IsZero() {
		return p
	}
	p = export.Predictions{Rows: file.Rows.Read(in), Truth: file.Labels.Read(in), Predictions: predicted.Read(in), New: file != c.known}
	if training := c.known.Labels.Read(in); in.Err == nil {
		p.Training = training[0]
	}
	return p
}

func (c *comparison) saveKnownRows(ctx context.Context, in *task.Reader) error {
	if c.predictionsPath == "" && c.confusionPath == "" {
		return nil
	}
	confusion, labels, known := stage.Confusion.Of(c.judged.Verdict).Read(in), c.known.Labels.Read(in), c.predictionsOf(c.known, c.heldOut, in)
	if in.Err != nil {
		return in.Err
	}
	return errors.Join(
		saveTable(ctx, c.confusionPath, func() export.Table { return export.Confusion(labels[0], confusion) }),
		saveTable(ctx, c.predictionsPath, func() export.Table { return known.Table(true) }))
}

// saveTable writes in the format that the name asks for, unless there is no name.
func saveTable(ctx context.Context, path string, table func() export.Table) error {
	if path == "" {
		return nil
	}
	format, _ := export.NamedFormat(path)
	return table().Save(ctx, path, format)
}

func (c *comparison) printSummary(ctx context.Context, found answer.Compare, fresh export.Predictions, in *task.Reader) error {
	if err := c.printWith(found.Table(c.format), append(found.Context(), found.Reductions()...), []string{found.Sentence()}); err != nil {
		return err
	}
	if c.fresh != nil {
		if err := c.printPredictions(ctx, fresh, found.Holdout, c.out); err != nil {
			return err
		}
	}
	source := answer.Source{Path: c.file.Path, Layout: c.file.Layout.Options(), Encoding: load.Encoding.Of(c.known.Node).Read(in)}
	best := stage.Chosen.Of(c.judged.Verdict).Read(in)
	if in.Err != nil {
		return in.Err
	}
	_, err := fmt.Fprint(c.stdout, "\n", found.ScikitLearn(source, best))
	return err
}
