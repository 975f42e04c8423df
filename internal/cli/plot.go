package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"whichnorm/internal/present/figure"
	"whichnorm/internal/present/query"
	"whichnorm/sql/reports"
)

type commandFigure struct {
	shows   string
	reports []string
}

var commandFigures = make(map[string]commandFigure)

// registerFigure gives a command --plot, which draws the figure of the first of these
// reports that has rows. The command's file calls it from init.
func registerFigure(command, shows string, reports ...string) {
	commandFigures[command] = commandFigure{shows, reports}
}

func init() { afterRunFlags = append(afterRunFlags, plotFlag) }

func plotFlag(a *app, command *cobra.Command) {
	figures, draws := commandFigures[command.Name()]
	if !draws {
		return
	}
	a.addAfterRun(command, afterRun{
		flag:  "plot",
		usage: "draw " + figures.shows + " into `FILE`: .svg, .pdf or .png",
		check: checkPlotName,
		write: func(ctx context.Context, study, path string) error {
			for _, name := range figures.reports {
				report, _ := reports.Find(name)
				if err := a.writeFigure(ctx, report, query.Params{"study": study}, path); !errors.Is(err, figure.ErrEmpty) {
					return err
				}
			}
			return fmt.Errorf("--plot %s: the result has nothing to draw, so the file was not written; a map needs two dimensions or more", path)
		},
	})
}

func checkPlotName(path string) error {
	if _, err := figure.FormatOf(path); err != nil {
		return usageErrorf("--plot %s: %w", path, err)
	}
	return nil
}

// plotReport is `report NAME --plot FILE`.
func (a *app) plotReport(ctx context.Context, report reports.Report, params query.Params, path, source string) error {
	if err := cmp.Or(checkPlotName(path), a.checkOutput("--plot", path, source)); err != nil {
		return err
	}
	if report.Figure() == "" {
		return usageErrorf("%s has no figure; `whichnorm report` marks the reports that do, and their --sql shows how a header defines one", report.Name)
	}
	err := a.writeFigure(ctx, report, params, path)
	if errors.Is(err, figure.ErrEmpty) {
		return fmt.Errorf("%s has nothing to draw in %s: no finished study has results for its parameters, which --help explains", report.Name, a.db)
	}
	return err
}

func (a *app) writeFigure(ctx context.Context, report reports.Report, params query.Params, path string) error {
	results, err := a.runReports(ctx, []reports.Report{report}, params)
	if err != nil || len(results) == 0 {
		return cmp.Or(err, figure.ErrEmpty)
	}
	format, _ := figure.FormatOf(path) // It was checked before the work began.
	image, err := results[0].draw(ctx, format)
	if err != nil {
		return err
	}
	a.noteSpelling(image, path)
	return writeOutput(path, func(w io.Writer) error {
		_, err := w.Write(image.Bytes)
		return err
	})
}

func (a *app) noteSpelling(image figure.Image, path string) {
	if image.Spelled {
		a.notef("%s gives characters that its font lacks by their Unicode numbers; an SVG shows every script", path)
	}
}
