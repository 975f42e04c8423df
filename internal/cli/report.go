package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/sql/reports"
)

func init() { register(reportCommand) }

func reportCommand(a *app) *cobra.Command {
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
	var names []cobra.Completion
	for _, report := range reports.All() {
		names = append(names, cobra.CompletionWithDesc(report.Name, report.Summary()))
	}
	return names, cobra.ShellCompDirectiveDefault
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
		var sql strings.Builder
		for _, report := range chosen {
			sql.WriteString(report.SQL + "\n")
		}
		if err := params.Check(query.Parameters(sql.String())); err != nil {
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

// runReport gives a report those of the parameters that it has, and its title.
func runReport(ctx context.Context, db *query.DB, report reports.Report, params query.Params) (*render.Table, error) {
	table, err := db.Query(ctx, report.SQL, params.For(report.SQL))
	if err != nil {
		return nil, fmt.Errorf("report %s: %w", report.Name, err)
	}
	if summary := report.Summary(); summary != "" {
		table.Title = report.Name + ": " + summary
	}
	if builtIn, _ := reports.Find(report.Name); builtIn == report {
		table.Context = []string{"others", "tasks", "k", "ties", "study"}
	}
	return table, nil
}

func (a *app) printReport(ctx context.Context, report reports.Report, params query.Params) error {
	db, err := a.openResults()
	if err != nil {
		return err
	}
	defer db.Close()
	table, err := runReport(ctx, db, report, params)
	if err != nil {
		return err
	}
	if a.format != render.Terminal {
		table.Title = "" // The document that takes the table has its own caption.
	}
	if len(table.Rows) == 0 {
		a.notef("%s has no rows in %s: no finished study has results for its parameters, which --help explains", report.Name, a.db)
	}
	return a.print(table)
}
