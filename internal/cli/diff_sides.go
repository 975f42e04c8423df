package cli

import (
	"fmt"
	"os"
	"slices"
	"strconv"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline"
)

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
	for _, run := range runs {
		sides = append(sides, side{run, o.open[path], path})
	}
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
