package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"whichnorm/internal/data/copies"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/export"
	"whichnorm/internal/present/render"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/study"
)

type neighborsCall struct {
	*app
	command    *cobra.Command
	file       *study.File
	grid       study.Grid
	query, out string
}

func newNeighborsCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "neighbors FILE",
		Aliases: []string{"neighbours"},
		Short:   "List each row's nearest rows under one distance",
		Long: `Finds the exact k nearest other rows of every row, nearest first and equally near
ones by row. By default p is 2, k is 5, nothing is scaled, and a row's copies are
its nearest neighbours. A label or ID column is not measured.

The columns are row, rank, neighbor and distance, and rows count from 1. A terminal
shows the first rows; a pipe or --out gets all of them as CSV, unless --format or the
file's name says otherwise. --out F.npy writes an n x k array of row indices from 0,
and --out F.npz the arrays indices and distances.`,
		Example: `  whichnorm neighbors cells.csv --label kind --p 0.5 --k 3 --scaling zscore
  whichnorm neighbors X.npy --k 11 --out nearest.npy
  whichnorm neighbors known.csv --query new.csv --distance cosine --out matches.csv`,
	}
	call := &neighborsCall{app: a, command: command, file: addFileFlags(command)}
	addGridFlags(command, &call.grid, "p", "distance", "k", "scaling")
	flags := command.Flags()
	rewordFlags(command, map[string]string{
		"p":          "the exponent `P` of the l_p norm, from 0.01 to 1000, or inf (default 2)",
		"distance":   "a distance by `NAME`, such as cosine, in place of --p",
		"k":          "the `NUMBER` of neighbours, up to 10,000 (default 5)",
		"scaling":    "the `SCALING` of columns: none, zscore or minmax (default none)",
		"duplicates": "the `RULE` for a row's copies: keep them in its list, group to leave them out, or auto (default keep)",
	})
	flags.StringVar(&call.query, "query", "", "find neighbours for the rows of this `FILE`, among those of the first")
	flags.StringVar(&call.out, "out", "", "write to this `FILE`: arrays if it ends in .npy or .npz, and otherwise the table")
	command.RunE = func(*cobra.Command, []string) error { return call.run() }
	return replayable(command)
}

func (c *neighborsCall) run() error {
	grid := c.grid.Over(study.Grid{Named: []metric.Distance{metric.Norm(2)}, K: []study.K{5}, Scalings: []scale.Method{scale.None}})
	if c.out == "-" {
		c.out = ""
	}
	if err := cmp.Or(c.check(grid), c.checkOutput("--out", c.out, c.file.Path, c.query), checkExtension("--out", c.out, export.TableExtensions(".npy", ".npz")...)); err != nil {
		return err
	}
	b := c.newBuilder()
	c.file.KeepSparse, c.file.KeepNarrow = true, c.onlyStreams(grid)
	known, err := b.Load(*c.file, intake.LabelOptional)
	if err != nil {
		return err
	}
	var queries *study.Loaded
	if c.query != "" {
		if queries, err = b.LoadLike(known, c.query); err != nil {
			return err
		}
		queries.Node.Keep()
	}
	known.Node.Keep()
	search := b.Nearest(known, queries, grid.Scalings[0], grid.Distances()[0], int(grid.K[0]))
	return c.execute(c.command.Context(), runName(c.command, c.file), b.Graph, func(result *pipeline.Result) error {
		if err := c.noteReading(result, known, queries); err != nil {
			return err
		}
		read, err := known.Description.From(result)
		if err != nil {
			return err
		}
		k, err := c.fitK(int(grid.K[0]), read.Rows)
		if err != nil {
			return err
		}
		return c.write(result, search, k)
	})
}

// onlyStreams reports whether an array goes straight to a search for new rows, with no
// scaling and no search for copies between.
func (c *neighborsCall) onlyStreams(grid study.Grid) bool {
	return export.Extension(c.file.Path) == ".npy" && c.query != "" && grid.Scalings[0] == scale.None &&
		cmp.Or(c.file.Duplicates, copies.Keep) == copies.Keep && c.file.Time.String() == ""
}

func (c *neighborsCall) check(grid study.Grid) error {
	switch {
	case len(grid.Distances()) > 1 || len(grid.K) > 1 || len(grid.Scalings) > 1:
		return usageErrorf("neighbors takes one distance, one k and one scaling; run it once for each, or use compare")
	case grid.K[0] > knn.MaxDepth:
		return usageErrorf("--k %d is past the limit of %d neighbours", grid.K[0], knn.MaxDepth)
	case c.query == intake.Stdin && c.file.Path == intake.Stdin:
		return usageErrorf("only one of FILE and --query can be standard input")
	case c.query != "" && c.file.Group.String() != "":
		return usageErrorf("--group does not apply to the new rows of --query; leave the column out with --drop")
	}
	return nil
}

// fitK refuses a k that was asked for and that the rows cannot give.
func (c *neighborsCall) fitK(k, rows int) (int, error) {
	most := rows
	if c.query == "" {
		most--
	}
	if most == 0 {
		return 0, fmt.Errorf("%s has only one row, which has no neighbours", intake.FileTitle(c.file.Path))
	}
	if k > most && c.grid.K != nil {
		return 0, usageErrorf("--k %d: %s has %d rows, so k can be at most %d", k, intake.FileTitle(c.file.Path), rows, most)
	}
	return min(k, most), nil
}

func (c *neighborsCall) write(result *pipeline.Result, search study.Nearest, k int) error {
	lists, err := search.Lists.From(result)
	if err != nil {
		return err
	}
	if !search.Groups.IsZero() {
		if short := export.Short(lists, k); short > 0 {
			c.notef("%d rows have fewer than %d rows outside their group, so their lists are shorter; in an array of indices -1 fills the rest", short, k)
		}
	}
	if export.Extension(c.out) == ".npy" {
		return export.WriteFile(c.out, func(w io.Writer) error { return export.WriteNPY(w, lists, k) })
	}
	problem, err := search.Problem(result)
	if err != nil {
		return err
	}
	if export.Extension(c.out) == ".npz" {
		return export.WriteFile(c.out, func(w io.Writer) error { return export.WriteNPZ(c.command.Context(), w, lists, problem, k) })
	}
	format, shown := c.outputFormat(), lists.Queries()
	if format == render.Terminal && !c.command.Flags().Changed("format") {
		shown = min(shown, max(1, linesOnScreen/k))
	}
	table, err := export.Neighbors(c.command.Context(), lists, problem, k, shown)
	if err != nil {
		return err
	}
	if c.out != "" {
		return table.Save(c.command.Context(), c.out, format)
	}
	if err = table.Write(c.command.Context(), c.stdout, format); err == nil && shown < lists.Queries() {
		c.notef("these are the first %d of %d rows; --out FILE or --format csv gives them all", shown, lists.Queries())
	}
	return err
}

const linesOnScreen = 50

// outputFormat is --format if given, or else what suits where the rows go.
func (c *neighborsCall) outputFormat() render.Format {
	switch {
	case c.command.Flags().Changed("format"):
		return c.format
	case c.out == "" && term.IsTerminal(int(os.Stdout.Fd())):
		return render.Terminal
	}
	return c.rowsFormat(c.out)
}
