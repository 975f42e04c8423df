package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
	"whichnorm/stages/fetch"
)

func newVerifyCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "verify",
		Short: "Check the database and every stored output",
		Long: `Checks the database's structure, every task's key and every blob's digest, and
exits with 1 if anything is wrong. A blob that is missing or damaged is marked as
lost, so that the next run computes it again; nothing else is changed.

--recompute also computes a sample of each study's current tasks again, and compares
their rows and outputs exactly. That needs your files where they were and as they
were, and the same build of whichnorm. It says what it had to leave out.`,
		Example: `  whichnorm verify
  whichnorm verify --recompute --sample 20 --seed 7`,
		Args: cobra.NoArgs,
	}
	recompute := command.Flags().Bool("recompute", false, "compute a sample of tasks again, and compare")
	sample := command.Flags().Int("sample", 5, "recompute `N` tasks of each stage of each study; --seed chooses them")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *sample < 1 {
			return usageErrorf("--sample %d: use a number from 1", *sample)
		}
		if !*recompute && !command.Flags().Changed("sample") {
			*sample = 0
		}
		return a.verify(command.Context(), *sample)
	}
	return command
}

func (a *app) verify(ctx context.Context, sample int) error {
	s, err := store.OpenReader(a.db)
	if err != nil {
		return err
	}
	defer s.Close()
	audit, err := s.Verify(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", a.db, err)
	}
	if audit.Absent > 0 {
		a.notef("%d blobs are recorded as absent; no result is lost, and a run that needs them computes them again", audit.Absent)
	}
	summary := fmt.Sprintf("%d tasks and %d blobs checked", audit.Tasks, audit.Blobs)
	if len(audit.Problems) == 0 && sample > 0 {
		rechecked, err := a.recompute(ctx, s, sample)
		if err != nil {
			return err
		}
		audit.Problems, summary = rechecked.Problems, fmt.Sprintf("%s, %d tasks recomputed", summary, rechecked.Computed)
	}
	if len(audit.Problems) == 0 && !a.format.ForPrograms() {
		_, err := fmt.Fprintf(a.stdout, "%s is ok: %s\n", a.db, summary)
		return err
	}
	table := render.NewTable("subject", "problem")
	for _, problem := range audit.Problems {
		table.Add(render.Text(problem.Subject), render.Text(problem.Text))
	}
	if err := a.print(table); err != nil || len(audit.Problems) == 0 {
		return err
	}
	return a.settle(ctx, audit.Problems)
}

// settle marks damaged blobs as lost, and returns the error that names the way out.
func (a *app) settle(ctx context.Context, problems []store.Problem) error {
	var lost []store.Digest
	for _, problem := range problems {
		if problem.Blob == "" {
			return fmt.Errorf("%s cannot be trusted; restore it from a copy, or move it away and run again", a.db)
		}
		lost = append(lost, problem.Blob)
	}
	writer, err := a.openWriter(ctx)
	if err == nil {
		err = errors.Join(writer.MarkLost(lost), writer.Close())
	}
	if err != nil {
		return fmt.Errorf("%d blobs are missing or damaged, and could not be marked as lost: %w", len(lost), err)
	}
	return fmt.Errorf("%d blobs were missing or damaged, and are now marked as lost; every result is intact, and the next run of their study computes them again", len(lost))
}

func (a *app) recompute(ctx context.Context, s *store.Store, sample int) (all pipeline.Rechecked, err error) {
	runs, err := s.Runs()
	if err != nil {
		return all, err
	}
	for _, run := range runs {
		if !run.Current {
			continue
		}
		graph, err := a.replay(ctx, s, run)
		if err != nil {
			a.notef("%s: not recomputed: %v", run.Study, err)
			continue
		}
		done, err := a.recheck(ctx, s, run, graph, sample)
		if err != nil {
			return all, fmt.Errorf("%s: %w", run.Study, err)
		}
		if done.Unmatched > 0 {
			a.notef("%s: %d tasks cannot be recomputed, since a file or the program has changed or an output is lost; run it again first", run.Study, done.Unmatched)
		}
		all.Computed, all.Problems = all.Computed+done.Computed, append(all.Problems, done.Problems...)
	}
	return all, nil
}

func (a *app) recheck(ctx context.Context, s *store.Store, run store.Run, graph *pipeline.Graph, sample int) (done pipeline.Rechecked, err error) {
	dir, err := os.MkdirTemp("", "whichnorm-verify")
	if err != nil {
		return done, err
	}
	defer os.RemoveAll(dir)
	// A fetch task would download its set again, and has matched its pin already.
	recheck := pipeline.Recheck{PerStage: sample, Seed: a.seed, Skip: fetch.Spec{}.Stage()}
	if recheck.Tasks, err = s.TasksOf(run.ID); err != nil {
		return done, err
	}
	if recheck.Scratch, err = store.Open(ctx, filepath.Join(dir, "scratch.db"), nil); err != nil {
		return done, err
	}
	defer recheck.Scratch.Close()
	options := a.pipelineOptions(run.Study)
	options.Store = s
	return recheck.Run(ctx, graph, options)
}
