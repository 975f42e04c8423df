package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/sys/lists"
	"whichnorm/pipeline"
)

func newDiffCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [BEFORE [AFTER]]",
		Short: "Say which results moved between two runs or databases, and why",
		Long: `Compares every stored result of two runs, and traces each difference to the file,
parameter or code that caused it. BEFORE and AFTER are each a run's number, a study's
name (its current run) or a database (the current run of each of its studies).

  no arguments   the latest run, against the one before it of the same study
  one study      its current run, against the one before
  one number     that run, against its study's current run
  one database   that database, against --db

A terminal gets a summary for each column. --all, CSV and JSON list every value.
There, kind is moved for a value, and added or removed for a whole row. Tasks are
paired by their stage and name, and values are compared exactly.`,
		Example: `  whichnorm diff
  whichnorm diff 3 5 --all
  whichnorm diff 'compare old.csv' 'compare new.csv'
  whichnorm diff laptop.db cluster.db --format csv`,
		Args: cobra.MaximumNArgs(2),
	}
	all := command.Flags().Bool("all", false, "list every value that moved, and every row that came or went")
	command.RunE = func(command *cobra.Command, args []string) error {
		stores := openStores{main: a.db, open: make(map[string]*store.Store)}
		defer stores.close()
		pairs, err := stores.pairs(args)
		if err != nil {
			return err
		}
		return a.diff(command.Context(), pairs, *all || a.format.ForPrograms())
	}
	return command
}

func (a *app) diff(ctx context.Context, pairs []runPair, listAll bool) error {
	var movements answer.Diff
	for _, pair := range pairs {
		diffs, err := pipeline.Diff(ctx, pair.before.stored(), pair.after.stored())
		if err != nil {
			return err
		}
		count := len(movements)
		for _, task := range diffs {
			for _, change := range task.Changes {
				movements = append(movements, answer.Movement{Study: cmp.Or(pair.after.Study, pair.before.Study), Stage: task.Stage, Task: task.Name, Causes: task.Causes, Change: change})
			}
		}
		a.notef("%s -> %s: %d differences", pair.before, pair.after, len(movements)-count)
	}
	switch {
	case len(movements) == 0 && !a.format.ForPrograms():
		_, err := fmt.Fprintln(a.stdout, "No result moved.")
		return err
	case listAll:
		return a.print(movements.Table())
	}
	if err := a.print(movements.Summary()); err != nil {
		return err
	}
	fmt.Fprintln(a.stdout)
	return a.print(movements.Causes())
}

// side is a run that diff was asked about. Without a Run it stands for a study that
// its database lacks.
type side struct {
	store.Run
	store *store.Store
	path  string
}

func (s side) stored() pipeline.StoredRun { return pipeline.StoredRun{Store: s.store, Run: s.ID} }

func (s side) String() string {
	if s.ID == 0 {
		return "nothing in " + s.path
	} else if !s.Complete {
		return fmt.Sprintf("unfinished run %d (%s) of %s", s.ID, s.Study, s.path)
	}
	return fmt.Sprintf("run %d (%s) of %s", s.ID, s.Study, s.path)
}

type runPair struct{ before, after side }

// openStores opens each database once.
type openStores struct {
	main string
	open map[string]*store.Store
}

func (o openStores) close() {
	for _, s := range o.open {
		s.Close()
	}
}

// runs returns a database's runs that have ended, oldest first.
func (o openStores) runs(path string) (sides []side, err error) {
	if o.open[path] == nil {
		s, err := store.OpenReader(path)
		if err != nil {
			return nil, err
		}
		o.open[path] = s
	}
	runs, err := o.open[path].Runs()
	sides = lists.Map(runs, func(run store.Run) side { return side{run, o.open[path], path} })
	if err == nil && len(sides) == 0 {
		err = fmt.Errorf("%s: no run has ended yet", path)
	}
	return sides, err
}

func currentOf(runs []side) []side {
	return slices.DeleteFunc(slices.Clone(runs), func(s side) bool { return !s.Current })
}

// find returns the runs that an argument names: one, unless it is a database.
func (o openStores) find(argument string) (found []side, database bool, err error) {
	runs, err := o.runs(o.main)
	for _, run := range runs {
		if strconv.FormatInt(run.ID, 10) == argument || run.Current && run.Study == argument {
			return []side{run}, false, nil
		}
	}
	if _, missing := os.Stat(argument); missing == nil {
		runs, err = o.runs(argument)
		return currentOf(runs), true, err
	} else if err != nil {
		return nil, false, fmt.Errorf("%s is no file, and %w", argument, err)
	}
	return nil, false, usageErrorf("%q is no database, and no run or study of %s; whichnorm sql 'SELECT id, study, started FROM runs' lists those", argument, o.main)
}

func (o openStores) pairs(args []string) ([]runPair, error) {
	if len(args) == 0 {
		runs, err := o.runs(o.main)
		if err != nil {
			return nil, err
		}
		return o.withPrevious(runs[len(runs)-1])
	}
	before, beforeIsDatabase, err := o.find(args[0])
	if err != nil {
		return nil, err
	}
	if len(args) == 1 && !beforeIsDatabase && before[0].Current {
		return o.withPrevious(before[0])
	}
	after, afterIsDatabase, err := o.find(append(args, o.main)[1])
	if err != nil {
		return nil, err
	}
	if !beforeIsDatabase && !afterIsDatabase {
		return []runPair{{before[0], after[0]}}, nil
	}
	// A run is compared with its own study alone, and two databases in all of theirs.
	var pairs []runPair
	for _, run := range before {
		if other := namesake(after, run.Study); other.ID != 0 || afterIsDatabase {
			pairs = append(pairs, runPair{run, other})
		}
	}
	for _, run := range after {
		if other := namesake(before, run.Study); other.ID == 0 && beforeIsDatabase {
			pairs = append(pairs, runPair{other, run})
		}
	}
	return pairs, nil
}

func namesake(runs []side, study string) side {
	if i := slices.IndexFunc(runs, func(s side) bool { return s.Study == study }); i >= 0 {
		return runs[i]
	}
	return side{store: runs[0].store, path: runs[0].path}
}

// withPrevious pairs a run with its study's last complete one before it or, if there is
// none, with the last of the same name, such as that of another label.
func (o openStores) withPrevious(after side) ([]runPair, error) {
	runs, err := o.runs(o.main)
	if err != nil {
		return nil, err
	}
	earlier := slices.DeleteFunc(runs, func(s side) bool { return s.ID >= after.ID || s.Name != after.Name || !s.Complete })
	slices.Reverse(earlier)
	if len(earlier) > 0 {
		sameStudy := slices.IndexFunc(earlier, func(s side) bool { return s.Study == after.Study })
		return []runPair{{earlier[max(sameStudy, 0)], after}}, nil
	}
	return nil, fmt.Errorf("%s has no earlier run of %s to compare with; name two runs, studies or databases", o.main, after.Study)
}
