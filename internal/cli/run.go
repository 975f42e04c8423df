package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/present/query"
	"whichnorm/internal/present/report"
	"whichnorm/pipeline"
	"whichnorm/sql/reports"
	"whichnorm/study"
)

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
	results, err := report.OfStudy(ctx, a.results(), s.Name, chosen, func(r reports.Report) bool { return slices.Contains(query.Parameters(r.SQL), "k") })
	for i, result := range results {
		if i > 0 {
			fmt.Fprintln(a.stdout)
		}
		if err := a.print(result.Table); err != nil {
			return err
		}
	}
	return err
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
