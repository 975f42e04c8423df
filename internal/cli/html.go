package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/present/export"
	"whichnorm/internal/present/page"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/lists"
	"whichnorm/study"
)

func newHTMLCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "html [STUDY]",
		Short: "Write stored results as one page: verdicts, tables and figures",
		Long: `Writes one HTML file that works offline, on a phone and in print. It opens with the
verdicts, and each table and figure has its SQL one click away. It computes nothing.

Without STUDY, the page covers every paper's study in the database or, if there is
none, the latest run. STUDY may also be a command's run, such as 'compare cells.csv'.`,
		Example: `  whichnorm html --out index.html
  whichnorm html lorentzian > lorentzian.html
  whichnorm html 'compare cells.csv' --out cells.html`,
	}
	out := command.Flags().String("out", "", "write to `FILE` instead of standard output")
	command.RunE = func(command *cobra.Command, args []string) error {
		if command.Flags().Changed("format") {
			return usageErrorf("html takes no --format; `whichnorm report --out DIR` writes the tables in other formats")
		}
		if *out == "-" {
			*out = ""
		}
		study := strings.Join(args, " ") // A run such as compare cells.csv needs no quotes.
		_, data, _ := strings.Cut(study, " ")
		if err := cmp.Or(a.checkOutput("--out", *out, study, data), checkExtension("--out", *out, ".html", ".htm")); err != nil {
			return err
		}
		return a.writePage(command.Context(), study, *out)
	}
	return command
}

// writePage writes to standard output if path is empty.
func (a *app) writePage(ctx context.Context, name, path string) error {
	document, err := a.pageOf(ctx, name)
	if errors.Is(err, page.ErrNoPage) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	if path == "" {
		out := bufio.NewWriter(a.stdout)
		return cmp.Or(document.Write(out), out.Flush())
	}
	if err := export.WriteFile(path, document.Write); err != nil {
		return err
	}
	a.notef("wrote %s", path)
	return nil
}

func (a *app) pageOf(ctx context.Context, name string) (*page.Page, error) {
	runs, err := page.Runs(ctx, a.results())
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s holds no finished run; make one with `whichnorm run quick`", a.db)
	}
	for i, run := range runs {
		if slices.Contains(study.Builtin(), run.Study) {
			s, err := study.Load(run.Study)
			if err != nil {
				return nil, err
			}
			runs[i].Leading = s.Reports
		}
	}
	if name == "" {
		if ofPapers := slices.DeleteFunc(slices.Clone(runs), func(r page.Run) bool { return !r.IsPapers() }); len(ofPapers) > 0 {
			return page.Papers(ctx, ofPapers)
		}
		name = runs[0].Study
		a.notef("%s holds no paper's study, so the page shows the latest run, %s", a.db, render.Printable(name))
	}
	run, found := page.Find(runs, name)
	if !found {
		return nil, usageErrorf("%s has no run of %q; run it first, or name one of %s", a.db, name, someRuns(runs))
	}
	return run.Page(ctx)
}

func someRuns(runs []page.Run) string {
	const most = 12
	names := lists.Map(runs[:min(most, len(runs))], func(run page.Run) string { return strconv.Quote(run.Study) })
	if len(runs) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
