package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
	"whichnorm/sql/reports"
	"whichnorm/study"
)

func init() { register(newRunCommand) }

func newRunCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "run [STUDY]",
		Short: "Run a study, and print its main tables",
		Long: `Runs a built-in study or a TOML file, computing only what is not stored yet. The
default study is quick, which needs no download. Lists such as --p replace the
study's own. CSV and JSON hold one table, so they get the study's first report.

Built-in studies: ` + strings.Join(study.Builtin(), ", "),
		Example: `  whichnorm run
  whichnorm run norms --skip gisette,miniboone
  whichnorm run quick --p 0.5,1,2,3 --k 5
  whichnorm run norms --print > mine.toml && whichnorm run mine.toml`,
	}
	flags := addStudyFlags(command)
	printText := command.Flags().Bool("print", false, "print the study's TOML, to edit, instead of running it")
	command.RunE = func(command *cobra.Command, args []string) error {
		s, graph, err := a.buildStudy(command, args, flags)
		if err != nil {
			return err
		}
		if *printText {
			_, err := a.stdout.Write(s.Text)
			return err
		}
		return a.runStudy(command.Context(), s, graph, flags.Skip)
	}
	return replayable(command)
}

func (a *app) runStudy(ctx context.Context, s *study.Study, graph *pipeline.Graph, skipped []string) error {
	chosen := make([]reports.Report, len(s.Reports))
	for i, name := range s.Reports {
		var err error
		if chosen[i], err = findReport(name); err != nil {
			return fmt.Errorf("%s: reports: %v", s.File, err)
		}
	}
	err := a.execute(ctx, s.Name, graph, func(result *pipeline.Result) error {
		a.notef("%s: %d tasks computed, %d cached", s.Name, result.Computed, result.Cached)
		return nil
	})
	if incomplete, ok := errors.AsType[*pipeline.Incomplete](err); ok {
		return fmt.Errorf("%w\n%s", err, adviseOn(incomplete, s.Name, skipped))
	}
	if err != nil {
		return err
	}
	if a.format.ForPrograms() {
		chosen = chosen[:min(1, len(chosen))]
	}
	return a.printStudyReports(ctx, s.Name, chosen)
}

// adviseOn names the data sets that a study lacks, and how to go on without them.
func adviseOn(incomplete *pipeline.Incomplete, study string, skipped []string) string {
	var missing []string
	for _, failure := range incomplete.Failures {
		if name := failure.Node.Dataset; name != "" && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	if len(missing) == 0 {
		return study + " is incomplete; its finished tasks are stored"
	}
	return fmt.Sprintf("%s lacks %s, so it has no statistics across sets; its finished tasks are stored, and --skip %s goes on without",
		study, strings.Join(missing, ", "), strings.Join(slices.Concat(skipped, missing), ","))
}

func (a *app) printStudyReports(ctx context.Context, study string, chosen []reports.Report) error {
	db, err := a.openResults()
	if err != nil {
		return err
	}
	defer db.Close()
	separator := ""
	for _, report := range chosen {
		table, err := studyReport(ctx, db, study, report)
		if err != nil {
			return err
		}
		if len(table.Rows) == 0 {
			continue
		}
		fmt.Fprint(a.stdout, separator)
		if err := a.print(table); err != nil {
			return err
		}
		separator = "\n"
	}
	return nil
}

// studyReport falls back on the study's largest k where it lacks the report's own.
func studyReport(ctx context.Context, db *query.DB, study string, report reports.Report) (*render.Table, error) {
	params := query.Params{"study": study}
	table, err := runReport(ctx, db, report, params)
	if err != nil || len(table.Rows) > 0 || !slices.Contains(query.Parameters(report.SQL), "k") {
		return table, err
	}
	largest, err := db.Query(ctx, `SELECT coalesce(max(k), 0) FROM knn_scores WHERE study = :study`, params)
	if err != nil {
		return nil, err
	}
	params["k"] = largest.Rows[0][0].String()
	return runReport(ctx, db, report, params)
}
