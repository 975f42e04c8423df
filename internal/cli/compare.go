package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/userfile"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/study"
)

func init() {
	register(newCompareCommand)
	registerFigure("compare", "each distance's score and its interval", "compare-curves")
}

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
	return replayable(command)
}

func (c *comparison) checkPaths() error {
	if c.out != "" && c.predict == "" {
		return usageErrorf("--out takes the classes that --predict finds; to save the scores, use --format csv > %s", c.out)
	}
	if c.predict == userfile.Stdin && c.file.Path == userfile.Stdin {
		return usageErrorf("standard input can hold only one table; name a file for --predict")
	}
	outputs := []struct{ flag, path string }{{"--out", c.out}, {"--save-predictions", c.predictionsPath}, {"--save-confusion", c.confusionPath}}
	for i, output := range outputs {
		if err := c.checkTable(output.flag, output.path, c.file.Path, c.predict); err != nil {
			return err
		}
		for _, earlier := range outputs[:i] {
			if output.path != "" && sameFile(output.path, earlier.path) {
				return usageErrorf("%s and %s both name %s; give each a file of its own", earlier.flag, output.flag, output.path)
			}
		}
	}
	return nil
}

func (c *comparison) build() (graph *pipeline.Graph, err error) {
	if slices.Contains(c.grid.Named, metric.MinMax) && c.grid.Scalings == nil {
		c.grid.Scalings = []scale.Method{scale.MinMax}
		c.notef("the minmax distance takes no negative values, so only the minmax scaling is tried; --scaling names others")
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
