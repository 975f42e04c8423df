package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/copies"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/export"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	reducestage "whichnorm/stages/reduce"
	"whichnorm/study"
)

type reduceCall struct {
	*app
	command         *cobra.Command
	file            *study.File
	grid            study.Grid
	options         reduce.Options
	target          study.Column
	dissimilarities bool
	out             string
}

func newReduceCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "reduce FILE",
		Short: "Reduce a table to fewer columns: PCA, MDS, feature groups and selection",
		Long: `Reduces a table to a few kept or new columns, and shows a summary. --out or
--format csv gives the rows: those columns, then the ID, group and label columns,
so that the file goes straight into compare. Columns are z-scored first.

  pca                principal components (the default)
  loadings, factors  a representative, or the central factor, of each group by loadings
  cluster            a representative of each cluster by correlation; cluster-spearman ranks first
  mds                a map that keeps the distances; also mds-classical and mds-nonmetric

These read the label, or the numbers in --target:

  forward, backward, exhaustive  the columns with the best R²
  pareto             the columns that carry most information about the classes
  degree             each column's powers, up to the degree of its polynomial

Without --dims, a map has 2 dimensions, pareto keeps the columns at or above the
mean value, and the others keep as many as PCA has components of at least the mean
variance; a selection keeps at most one for every ten rows.`,
		Example: `  whichnorm reduce cells.csv --method pca --dims 2 --out small.csv
  whichnorm reduce cells.csv --method mds --p 0.5 --format csv
  whichnorm reduce roads.csv --method mds-nonmetric --dissimilarities
  whichnorm reduce cells.csv --method forward --dims 3 --label kind`,
	}
	call := &reduceCall{app: a, command: command, file: addFileFlags(command), options: reduce.Options{Method: reduce.PCA}}
	addGridFlags(command, &call.grid, "p", "distance", "scaling")
	flags := command.Flags()
	rewordFlags(command, map[string]string{
		"p":        "the exponent `P` of the l_p norm that MDS keeps (default 2)",
		"distance": "a distance by `NAME`, such as cosine, in place of --p",
		"scaling":  "`none|zscore|minmax` (default zscore); with none, kept columns keep their values",
		"group":    "a `COLUMN` such as a patient, which is no feature and stays in the output",
	})
	flags.Lookup("duplicates").Hidden = true
	flags.Var(textValue{&call.options.Method}, "method", "the `METHOD`, from the list above (default pca)")
	flags.IntVar(&call.options.Dims, "dims", 0, "the `NUMBER` of columns to keep or make")
	flags.IntVar(&call.options.Steps, "steps", reduce.DefaultSteps, "the `NUMBER` of steps of mds and mds-nonmetric")
	flags.IntVar(&call.options.Intervals, "intervals", reduce.DefaultIntervals, "the `NUMBER` of intervals into which pareto cuts a column")
	flags.IntVar(&call.options.Rounds, "rounds", 1, "the `NUMBER` of times that pareto prunes")
	flags.Var(textValue{&call.target}, "target", "a `COLUMN` of numbers to predict, in place of the label")
	flags.BoolVar(&call.dissimilarities, "dissimilarities", false, "FILE is a square matrix of dissimilarities, for MDS")
	flags.StringVar(&call.out, "out", "", "write the rows to this `FILE`, as CSV unless its name or --format says otherwise")
	completeWith(command, "method", reduce.Names()...)
	command.RunE = func(*cobra.Command, []string) error { return call.run() }
	return a.withPlotAndPage(replayable(command), "the map, tree or curve of the method")
}

// check refuses numbers out of range, and flags that the method would ignore.
func (c *reduceCall) check() error {
	flags, method := c.command.Flags(), c.options.Method
	_, isMDS := method.Scaling()
	for _, flag := range []struct {
		name               string
		applies            bool
		value, least, most int
	}{
		{"dims", method != reduce.Degree, c.options.Dims, 1, 1_000_000},
		{"steps", isMDS && method != reduce.MDSClassical, c.options.Steps, 1, 1_000_000},
		{"intervals", method == reduce.Pareto, c.options.Intervals, 2, 1000},
		{"rounds", method == reduce.Pareto, c.options.Rounds, 1, 1000},
		{name: "target", applies: method != reduce.Pareto},
		{name: "dissimilarities", applies: isMDS},
		{name: "p", applies: isMDS},
		{name: "distance", applies: isMDS},
		{name: "duplicates"},
	} {
		switch {
		case !flags.Changed(flag.name):
		case !flag.applies:
			return usageErrorf("--%s does not apply to --method %s; leave it out, or choose another method", flag.name, method)
		case flag.value < flag.least || flag.value > flag.most:
			return usageErrorf("--%s %d: use a number from %d to %d", flag.name, flag.value, flag.least, flag.most)
		}
	}
	for _, name := range []string{"p", "distance", "scaling", "target", "keep", "categorical"} {
		if c.dissimilarities && flags.Changed(name) {
			return usageErrorf("--%s does not apply to a matrix of --dissimilarities; leave it out", name)
		}
	}
	if len(c.grid.Distances()) > 1 || len(c.grid.Scalings) > 1 {
		return usageErrorf("reduce takes one distance and one scaling; run it once for each")
	}
	return c.checkTable("--out", c.out, c.file.Path)
}

func (c *reduceCall) run() error {
	if err := c.check(); err != nil {
		return err
	}
	b := c.newBuilder()
	spec := reducestage.Spec{Options: c.options, Scaling: scale.ZScore, Dissimilarities: c.dissimilarities}
	if c.dissimilarities {
		spec.Scaling = scale.None
	} else if len(c.grid.Scalings) > 0 {
		spec.Scaling = c.grid.Scalings[0]
	}
	if distances := c.grid.Distances(); len(distances) > 0 {
		spec.Distance = &distances[0]
	}
	loaded, err := c.load(b)
	if err != nil {
		return err
	}
	if target := c.target.String(); target != "" {
		spec.Target = reducestage.Target{Column: target, Unfilled: loaded.Unfilled, Rows: loaded.Rows, Description: loaded.Description}
	}
	if c.out != "" || c.format.ForPrograms() {
		loaded.Node.Keep() // Or its IDs would be parsed a second time.
	}
	node := b.Reduce(loaded.Set, spec).Keep()
	err = c.execute(c.command.Context(), runName(c.command, c.file), b.Graph, func(result *pipeline.Result) error {
		return c.show(result, loaded, node)
	})
	if errors.Is(err, option.Label) && c.needsLabel() && c.options.Method != reduce.Pareto {
		return fmt.Errorf("%w; to predict a column of numbers, name it in --target", err)
	}
	return err
}

func (c *reduceCall) needsLabel() bool {
	return c.options.Method.ReadsLabels() && c.target.String() == ""
}

func (c *reduceCall) load(b *study.Builder) (*study.Loaded, error) {
	if c.dissimilarities {
		return b.LoadDissimilarities(*c.file)
	}
	file, need := *c.file, intake.LabelOptional
	if file.Duplicates, file.Target = copies.Keep, c.target; c.needsLabel() {
		need = intake.LabelRequired
	}
	loaded, err := b.Load(file, need)
	if err != nil {
		return nil, err
	}
	loaded.Copies, loaded.TimeUse = task.Input[copies.Summary]{}, task.Input[intake.TimeUse]{} // They matter only to neighbours.
	return loaded, nil
}

// show gives the rows where they were asked for, and otherwise the summary.
func (c *reduceCall) show(result *pipeline.Result, loaded *study.Loaded, node *pipeline.Node) error {
	toFile := c.out != "" && c.out != "-"
	rowsOnly := c.out == "-" || !toFile && c.format.ForPrograms()
	if !c.dissimilarities {
		tell := c.printReading
		if rowsOnly {
			tell = c.noteReading
		}
		if err := tell(result, loaded); err != nil {
			return err
		}
	}
	var err error
	if toFile || rowsOnly {
		err = c.writeRows(result, loaded, node)
	}
	if err == nil && !rowsOnly && !c.format.ForPrograms() {
		err = c.printSummary()
	}
	if err == nil && c.needsLabel() {
		c.notef("these columns were chosen with every row's label, so compare on them would score too high; for an honest score run compare on the whole table with --reduce %s", c.options)
	}
	return err
}

func (c *reduceCall) writeRows(result *pipeline.Result, loaded *study.Loaded, node *pipeline.Node) error {
	in := task.NewReader(result)
	reduced := export.Reduced{
		Columns: reducestage.Names.Of(node).Read(in).Columns, Features: reducestage.Features.Of(node).Read(in),
		Rows: loaded.Rows.Read(in), Labels: loaded.Labels.Read(in),
	}
	if c.target.String() != "" {
		target := reducestage.Response.Of(node).Read(in)
		reduced.TargetName, reduced.Target = target.Name, target.Values
	}
	if in.Err != nil {
		return in.Err
	}
	table, labelled := reduced.Table()
	if c.out != "" && !c.dissimilarities && reduced.Target == nil && !labelled {
		c.notef("the output has no label; --label names a column to keep as it is")
	}
	if c.out == "" || c.out == "-" {
		return table.Write(c.command.Context(), c.stdout, c.rowsFormat(c.out))
	}
	return table.Save(c.command.Context(), c.out, c.rowsFormat(c.out))
}

func (c *reduceCall) printSummary() error {
	found, err := readAnswer(c.command.Context(), c.app, runName(c.command, c.file), answer.ReadReduce)
	if err != nil {
		return err
	}
	for _, summary := range found.Summaries {
		if err := c.print(summary.Table); err != nil {
			return err
		}
		if summary.More > 0 {
			fmt.Fprintf(c.stdout, "... and %d more; `whichnorm report %s` has them all\n", summary.More, summary.Report)
		}
		fmt.Fprintln(c.stdout)
	}
	if c.out == "" {
		c.notef("--out FILE or --format csv gives the reduced rows")
	} else {
		c.notef("wrote %s", c.out)
	}
	return nil
}
