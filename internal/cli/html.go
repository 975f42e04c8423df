package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/present/page"
	"whichnorm/internal/present/render"
)

func init() {
	register(newHTMLCommand)
	afterRunFlags = append(afterRunFlags, htmlFlag)
}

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

// htmlFlag gives --html to the commands that have a page.
func htmlFlag(a *app, command *cobra.Command) {
	if _, has := commandPages[command.Name()]; !has {
		return
	}
	a.addAfterRun(command, afterRun{
		flag:  "html",
		usage: "write the verdict, a figure and the tables to `FILE`, as one page to share",
		check: func(path string) error {
			if extension := extensionOf(path); extension != ".html" && extension != ".htm" {
				return usageErrorf("--html %s: the name must end in .html", path)
			}
			return nil
		},
		write: a.writePage,
	})
}

// writePage writes to standard output if path is empty.
func (a *app) writePage(ctx context.Context, study, path string) error {
	db, err := a.openResults()
	if err != nil {
		return err
	}
	defer db.Close()
	runs, err := a.storedRuns(ctx, db)
	if err != nil {
		return err
	}
	document, err := a.pageOf(study, runs)
	if err != nil {
		return err
	}
	if path == "" {
		out := bufio.NewWriter(a.stdout)
		return cmp.Or(document.Write(out), out.Flush())
	}
	if err := writeOutput(path, document.Write); err != nil {
		return err
	}
	a.notef("wrote %s", path)
	return nil
}

func (a *app) pageOf(study string, runs []storedRun) (*page.Page, error) {
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s holds no finished run; make one with `whichnorm run quick`", a.db)
	}
	if study == "" {
		if ofPapers := slices.DeleteFunc(slices.Clone(runs), func(r storedRun) bool { return !isPaperStudy(r.study) }); len(ofPapers) > 0 {
			return papersPage(ofPapers, true)
		}
		study = runs[0].study
		a.notef("%s holds no paper's study, so the page shows the latest run, %s", a.db, render.Printable(study))
	}
	i := slices.IndexFunc(runs, func(r storedRun) bool { return r.study == study })
	if i < 0 {
		i = slices.IndexFunc(runs, func(r storedRun) bool { return r.study == storedName(study) })
	}
	switch {
	case i < 0:
		return nil, usageErrorf("%s has no run of %q; run it first, or name one of %s", a.db, study, someRuns(runs))
	case runs[i].command != "":
		return commandPage(runs[i])
	case isPaperStudy(runs[i].study):
		return papersPage(runs[i:i+1], false)
	}
	return studyPage(runs[i])
}

// storedName returns the run that a call of a command, or a study file, makes.
func storedName(typed string) string {
	if command, path, _ := strings.Cut(typed, " "); commandPages[command].verdict != nil {
		return command + " " + filepath.Clean(path)
	}
	return strings.TrimSuffix(filepath.Base(typed), ".toml")
}

func someRuns(runs []storedRun) string {
	const most = 12
	var names []string
	for _, run := range runs[:min(most, len(runs))] {
		names = append(names, fmt.Sprintf("%q", run.study))
	}
	if len(runs) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
