package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"whichnorm/internal/present/export"
	"whichnorm/internal/present/figure"
	"whichnorm/internal/present/page"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/report"
	"whichnorm/sql/reports"
	"whichnorm/study"
)

// withPlotAndPage gives a command --html, and --plot for the figure that its page shows.
func (a *app) withPlotAndPage(command *cobra.Command, figureShows string) *cobra.Command {
	a.addAfterRun(command, afterRun{
		flag:  "html",
		usage: "write the verdict, a figure and the tables to `FILE`, as one page to share",
		check: func(path string) error {
			if extension := export.Extension(path); extension != ".html" && extension != ".htm" {
				return usageErrorf("--html %s: the name must end in .html", path)
			}
			return nil
		},
		write: a.writePage,
	})
	a.addAfterRun(command, afterRun{
		flag:  "plot",
		usage: "draw " + figureShows + " into `FILE`: .svg, .pdf or .png",
		check: checkPlotName,
		write: func(ctx context.Context, study, path string) error {
			err := a.writeFigure(ctx, page.Figures(command.Name()), query.Params{"study": study}, path)
			if errors.Is(err, figure.ErrEmpty) {
				return fmt.Errorf("--plot %s: the result has nothing to draw, so the file was not written; a map needs two dimensions or more", path)
			}
			return err
		},
	})
	return command
}

// An afterRun is a flag that names a file to be made from a command's stored results.
type afterRun struct {
	flag, usage string
	check       func(path string) error // Of the name alone.
	write       func(ctx context.Context, study, path string) error
}

// addAfterRun gives the flag to a command that takes one file or folder. The path is
// checked before the command's work, and written once that has succeeded.
func (a *app) addAfterRun(command *cobra.Command, after afterRun) {
	path := command.Flags().String(after.flag, "", after.usage)
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if !command.Flags().Changed(after.flag) {
			return run(command, args)
		}
		if err := cmp.Or(after.check(*path), a.checkOutput("--"+after.flag, *path, args...)); err != nil {
			return err
		}
		if slices.ContainsFunc(otherValues(command, after.flag), func(other string) bool { return export.SameFile(*path, other) }) {
			return usageErrorf("--%s %s: another flag names that file; choose another name", after.flag, *path)
		}
		if err := run(command, args); err != nil {
			return err
		}
		return after.write(command.Context(), runName(command, &study.File{Path: args[0]}), *path)
	}
}

// otherValues returns the values of a command's other flags that may name a file, to
// read it or to write it.
func otherValues(command *cobra.Command, own string) (values []string) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = append(values, list.GetSlice()...)
		} else if flag.Name != own && flag.Value.Type() == "string" && flag.Changed {
			values = append(values, flag.Value.String())
		}
	})
	return values
}

func checkPlotName(path string) error {
	if _, err := figure.FormatOf(path); err != nil {
		return usageErrorf("--plot %s: %w", path, err)
	}
	return nil
}

// writeFigure draws the first of the reports that has something to draw.
func (a *app) writeFigure(ctx context.Context, chosen []reports.Report, params query.Params, path string) error {
	format, _ := figure.FormatOf(path) // It was checked before the work began.
	for i := range chosen {
		results, err := report.All(ctx, a.results(), chosen[i:i+1], params)
		if err != nil {
			return err
		} else if len(results) == 0 {
			continue
		}
		image, err := results[0].Draw(ctx, format)
		if errors.Is(err, figure.ErrEmpty) {
			continue
		} else if err != nil {
			return err
		}
		if image.Spelled {
			a.noteSpelling(path)
		}
		return export.WriteFile(path, func(w io.Writer) error {
			_, err := w.Write(image.Bytes)
			return err
		})
	}
	return figure.ErrEmpty
}

func (a *app) noteSpelling(path string) {
	a.notef("%s gives characters that its font lacks by their Unicode numbers; an SVG shows every script", path)
}
