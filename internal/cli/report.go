package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/present/export"
	"whichnorm/internal/present/figure"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/internal/present/report"
	"whichnorm/internal/sys/lists"
	"whichnorm/sql/reports"
)

func newReportCommand(a *app) *cobra.Command {
	var params query.Params
	var folder, plot string
	var showSQL bool
	command := &cobra.Command{
		Use:   "report [NAME or FILE.sql]",
		Short: "Print a report, or list them",
		Long: `A report is one SQL query on the stored results. Without a name, this lists the
built-in ones. With a name, --help explains that report's columns and parameters.
A report that has a figure draws it with --plot, from its own rows alone.`,
		Example: `  whichnorm report
  whichnorm report norms-table6 --param k=3 --param ties=published --format latex
  whichnorm report norms-table6 --help
  whichnorm report norms-tasks --sql > mine.sql && whichnorm report mine.sql
  whichnorm report norms-diagram --plot ranks.pdf
  whichnorm report --out out`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeReports,
		RunE: func(command *cobra.Command, args []string) error {
			chosen, err := chooseReports(args, params)
			switch {
			case err != nil:
				return err
			case folder != "":
				return a.saveReports(command.Context(), chosen, params, folder)
			case len(args) == 0 && (showSQL || len(params) > 0 || plot != ""):
				return usageErrorf("name a report; `whichnorm report` lists them")
			case len(args) == 0:
				return a.print(reportList())
			case command.Flags().Changed("plot"):
				return a.plotReport(command.Context(), chosen[0], params, plot, args[0])
			case showSQL:
				_, err := fmt.Fprint(a.stdout, chosen[0].SQL)
				return err
			}
			return a.printReport(command.Context(), chosen[0], params)
		},
	}
	command.Flags().Var(&params, "param", "set a parameter of the report, such as k=3; may be repeated")
	command.Flags().StringVar(&folder, "out", "", "write the report, or every one that has rows, into `DIR` as CSV, Markdown and LaTeX, with figures as SVG, PDF and PNG")
	command.Flags().StringVar(&plot, "plot", "", "draw the report's figure into `FILE`: .svg, .pdf or .png")
	command.Flags().BoolVar(&showSQL, "sql", false, "print the report's SQL instead of running it")
	command.MarkFlagsMutuallyExclusive("out", "sql", "plot")
	usualHelp := command.HelpFunc()
	command.SetHelpFunc(func(command *cobra.Command, args []string) {
		if report, err := findReport(command.Flags().Arg(0)); err == nil && report.Help() != "" {
			fmt.Fprint(a.stdout, report.Help())
			if report.Figure() != "" {
				fmt.Fprint(a.stdout, "\n--plot FILE draws its figure.\n")
			}
		} else {
			usualHelp(command, args)
		}
	})
	return command
}

func completeReports(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	describe := func(r reports.Report) cobra.Completion { return cobra.CompletionWithDesc(r.Name, r.Summary()) }
	return lists.Map(reports.All(), describe), cobra.ShellCompDirectiveDefault
}

func reportList() *render.Table {
	list := render.NewTable("name", "summary", "parameters", "figure")
	for _, report := range reports.All() {
		list.Add(render.Text(report.Name), render.Text(report.Summary()), render.Text(strings.Join(query.Parameters(report.SQL), " ")), yesOrBlank(report.Figure() != ""))
	}
	return list
}

func yesOrBlank(yes bool) render.Cell {
	if !yes {
		return render.Text("")
	}
	return render.Text("yes")
}

// chooseReports returns the named report, or else all. Each parameter must belong
// to one of them.
func chooseReports(args []string, params query.Params) ([]reports.Report, error) {
	chosen := reports.All()
	if len(args) > 0 {
		report, err := findReport(args[0])
		if err != nil {
			return nil, err
		}
		chosen = []reports.Report{report}
	}
	if len(params) > 0 {
		sql := strings.Join(lists.Map(chosen, func(r reports.Report) string { return r.SQL }), "\n")
		if err := params.Check(query.Parameters(sql)); err != nil {
			return nil, usageError{err}
		}
	}
	return chosen, nil
}

func findReport(name string) (reports.Report, error) {
	if report, found := reports.Find(name); found {
		return report, nil
	}
	extension := filepath.Ext(name)
	if !strings.EqualFold(extension, ".sql") {
		return reports.Report{}, usageErrorf("%q is neither a report nor a .sql file; `whichnorm report` lists the reports", name)
	}
	sql, err := os.ReadFile(name)
	return reports.Report{Name: strings.TrimSuffix(filepath.Base(name), extension), SQL: strings.TrimPrefix(string(sql), "\ufeff")}, err
}

func (a *app) printReport(ctx context.Context, chosen reports.Report, params query.Params) error {
	db, err := a.results().Open()
	if err != nil {
		return err
	}
	defer db.Close()
	table, err := report.Run(ctx, db, chosen, params)
	if err != nil {
		return err
	}
	if a.format != render.Terminal {
		table.Title = "" // The document that takes the table has its own caption.
	}
	if len(table.Rows) == 0 {
		a.notef("%s has no rows in %s: no finished study has results for its parameters, which --help explains", chosen.Name, a.db)
	}
	return a.print(table)
}

// saveReports writes the reports that have rows into a folder, and lists them.
func (a *app) saveReports(ctx context.Context, chosen []reports.Report, params query.Params, folder string) error {
	results, err := report.All(ctx, a.results(), chosen, params)
	if err != nil {
		return err
	}
	if len(results) == 0 {
		return errors.New(a.db + ": no report has rows, so nothing was written; run a study first, or check --param")
	}
	saved, err := export.Reports(ctx, results, folder)
	if _, unwritable := errors.AsType[*fs.PathError](err); unwritable {
		return fmt.Errorf("%w; choose another folder with --out", err)
	} else if err != nil {
		return err
	}
	list := render.NewTable("report", "rows", "figure")
	for i, result := range results {
		list.Add(render.Text(result.Name), render.Int(len(result.Table.Rows)), yesOrBlank(saved[i].Drawn))
		for _, path := range saved[i].Spelled {
			a.noteSpelling(path)
		}
	}
	return a.print(list)
}

// plotReport is `report NAME --plot FILE`.
func (a *app) plotReport(ctx context.Context, report reports.Report, params query.Params, path, source string) error {
	if err := cmp.Or(checkPlotName(path), a.checkOutput("--plot", path, source)); err != nil {
		return err
	}
	if report.Figure() == "" {
		return usageErrorf("%s has no figure; `whichnorm report` marks the reports that do, and their --sql shows how a header defines one", report.Name)
	}
	err := a.writeFigure(ctx, []reports.Report{report}, params, path)
	if errors.Is(err, figure.ErrEmpty) {
		return fmt.Errorf("%s has nothing to draw in %s: no finished study has results for its parameters, which --help explains", report.Name, a.db)
	}
	return err
}
