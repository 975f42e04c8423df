package cli

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/render"
)

func newGCCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "gc",
		Short: "Drop old runs, and what only they need",
		Long: `Keeps each study's current run, what an interrupted run needs to go on, and the
data sets that fetch stored. Drops all other runs, which it names, with their tasks and
blobs, and makes the database smaller. No report changes, and a rerun computes nothing.
Another file, label or grouping is another study.

The files of Slurm jobs go once no unfinished run is kept. If the runs had a --shared
folder, give it here too.`,
		Example: `  whichnorm gc --dry-run
  whichnorm gc --keep 3
  whichnorm gc --forget 'compare old.csv'`,
		Args: cobra.NoArgs,
	}
	keep := store.Retention{Whole: []string{"fetch"}}
	flags := command.Flags()
	dryRun := flags.Bool("dry-run", false, "say what would be dropped, and change nothing")
	flags.IntVar(&keep.Complete, "keep", 1, "keep each study's latest `N` complete runs")
	flags.BoolVar(&keep.Abandon, "abandon", false, "also drop what interrupted or failed runs need to go on")
	flags.StringArrayVar(&keep.Forget, "forget", nil, "drop every run of this `STUDY`, and so its results; fetch stands for the downloaded data sets")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if keep.Complete < 1 {
			return usageErrorf("--keep %d: use a number from 1, or drop a whole study with --forget", keep.Complete)
		}
		return a.collectGarbage(command.Context(), keep, *dryRun)
	}
	return command
}

func (a *app) collectGarbage(ctx context.Context, keep store.Retention, dryRun bool) (err error) {
	s, err := store.OpenReader(a.db) // Unlike a writer, it creates nothing.
	if err == nil && !dryRun {
		s.Close()
		s, err = store.OpenAlone(ctx, a.db, a.waitingFor("the commands that write to it"))
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	garbage, err := s.FindGarbage(keep)
	if err != nil {
		return err
	}
	table := render.NewTable("runs", "tasks", "blobs", "bytes")
	table.Title = "Would be dropped"
	if !dryRun {
		if err := a.drop(s, garbage); err != nil {
			return err
		}
		table.Title = "Dropped"
	}
	for _, study := range garbage.Studies {
		which := "old runs"
		if study.All {
			which = "every run"
		}
		a.notef("%s: %s of %s (%s)", strings.ToLower(table.Title), which, render.Printable(study.Study), study.Numbers)
	}
	size := render.Int(garbage.Bytes)
	if !a.format.ForPrograms() {
		size = render.Text(humanize.IBytes(uint64(garbage.Bytes)))
	}
	table.Add(render.Int(garbage.Runs), render.Int(garbage.Tasks), render.Int(garbage.Blobs), size)
	if garbage.Resumable > 0 {
		a.notef("%d studies have an unfinished run, whose work is kept; --abandon drops it", garbage.Resumable)
	}
	if garbage.Printing > 0 {
		a.notef("%d runs are kept for now, since their commands are still printing", garbage.Printing)
	}
	return a.print(table)
}

// drop also removes the files of Slurm jobs, once no run could go on from them.
func (a *app) drop(s *store.Store, garbage store.Garbage) error {
	jobs, err := a.cluster.folder(s)
	if err == nil && garbage.Resumable == 0 {
		err = os.RemoveAll(jobs)
	}
	return errors.Join(err, s.Drop(garbage))
}
