package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"whichnorm/internal/cache/store"
)

// StoredRun is one side of a comparison. With Run 0 it is a run without tasks.
type StoredRun struct {
	Store *store.Store
	Run   int64
}

// TaskDiff is a task whose results differ between two runs.
type TaskDiff struct {
	store.TaskName
	Changes []store.Change
	Causes  []string // What changed where the difference starts: in this task or upstream.
}

type diffSide struct {
	StoredRun
	tables    []store.ResultTable
	list      []store.RunTask
	tasks     map[store.TaskName]store.RunTask
	producers map[store.Digest][]store.TaskName
}

func (s *diffSide) load() (err error) {
	if s.tables, err = s.Store.ResultTables(); err != nil {
		return err
	}
	s.list, err = s.Store.TasksOf(s.Run)
	s.tasks, s.producers = make(map[store.TaskName]store.RunTask), make(map[store.Digest][]store.TaskName)
	for _, t := range s.list {
		s.tasks[t.TaskName] = t
		for digest := range strings.FieldsSeq(t.Outputs) {
			s.producers[store.Digest(digest)] = append(s.producers[store.Digest(digest)], t.TaskName)
		}
	}
	return err
}

type differ struct {
	before, after diffSide
	causes        map[store.TaskName][]string
}

// Diff compares the rows of the tasks that have the same name in two runs.
func Diff(ctx context.Context, before, after StoredRun) (diffs []TaskDiff, err error) {
	d := differ{diffSide{StoredRun: before}, diffSide{StoredRun: after}, make(map[store.TaskName][]string)}
	if err := cmp.Or(d.before.load(), d.after.load()); err != nil {
		return nil, err
	}
	d.followRename()
	gone := slices.DeleteFunc(slices.Clone(d.before.list), func(t store.RunTask) bool { return d.after.tasks[t.TaskName].ID != 0 })
	for _, t := range slices.Concat(d.after.list, gone) {
		was, is := d.before.tasks[t.TaskName], d.after.tasks[t.TaskName]
		if before.Store == after.Store && was.ID == is.ID {
			continue
		}
		old, oldErr := before.Store.ResultsOf(was.ID, d.before.tables)
		fresh, freshErr := after.Store.ResultsOf(is.ID, d.after.tables)
		if err := cmp.Or(oldErr, freshErr, ctx.Err()); err != nil {
			return nil, err
		}
		if changes := store.CompareResults(old, fresh); len(changes) > 0 {
			diffs = append(diffs, TaskDiff{t.TaskName, changes, d.causesOf(t.TaskName)})
		}
	}
	return diffs, nil
}

// followRename pairs the tasks of two runs on one data set each, such as a file and
// its edited copy, although the sets' names differ.
func (d *differ) followRename() {
	old, fresh := onlyDataset(d.before.list), onlyDataset(d.after.list)
	if old == "" || fresh == "" {
		return
	}
	clear(d.before.tasks)
	for i := range d.before.list {
		t := &d.before.list[i]
		if t.Dataset != "" {
			t.Name = fresh + strings.TrimPrefix(t.Name, old)
		}
		d.before.tasks[t.TaskName] = *t
	}
}

func onlyDataset(tasks []store.RunTask) (only string) {
	for _, t := range tasks {
		if only = cmp.Or(only, t.Dataset); t.Dataset != "" && t.Dataset != only {
			return ""
		}
	}
	return only
}

// causesOf follows changed inputs upstream, to the tasks that changed of themselves.
func (d *differ) causesOf(name store.TaskName) (causes []string) {
	if known, ok := d.causes[name]; ok {
		return known
	}
	d.causes[name] = nil // A task may put out what it took in.
	defer func() {
		slices.Sort(causes)
		causes = slices.Compact(causes)
		d.causes[name] = causes
	}()
	was, is := d.before.tasks[name], d.after.tasks[name]
	var old, fresh Manifest
	switch {
	case was.ID == 0:
		return []string{name.Stage + ": new task"}
	case is.ID == 0:
		return []string{name.Stage + ": task left out"}
	case was.Key == is.Key:
		return []string{name.Stage + ": same code, parameters and inputs (another processor, or an edit to the database)"}
	case json.Unmarshal([]byte(was.Manifest), &old) != nil || json.Unmarshal([]byte(is.Manifest), &fresh) != nil || old.Spec == "" || fresh.Spec == "":
		return []string{name.Stage + ": unknown, since a manifest is not stored"}
	}
	if old.Code != fresh.Code || old.Spec != fresh.Spec {
		causes = append(causes, name.Stage+": code changed")
	}
	for _, change := range parameterChanges("", old.Parameters, fresh.Parameters) {
		causes = append(causes, name.Stage+": "+change)
	}
	for input := range old.Inputs {
		if fresh.Inputs[input] == "" {
			causes = append(causes, name.Stage+": fewer inputs")
		}
	}
	for input, digest := range fresh.Inputs {
		producers := d.after.producers[digest]
		switch {
		case old.Inputs[input] == digest:
		case old.Inputs[input] == "":
			causes = append(causes, name.Stage+": more inputs")
		case len(producers) == 0:
			causes = append(causes, fmt.Sprintf("%s: the content of %s changed", name.Stage, name.Name))
		default:
			causes = append(causes, d.upstreamCauses(name, digest)...)
		}
	}
	return causes
}

// upstreamCauses asks the producers that did not put out the digest before.
func (d *differ) upstreamCauses(reader store.TaskName, digest store.Digest) (causes []string) {
	for _, producer := range d.after.producers[digest] {
		if producer != reader && !strings.Contains(d.before.tasks[producer].Outputs, string(digest)) {
			causes = append(causes, d.causesOf(producer)...)
		}
	}
	if causes == nil {
		return []string{reader.Stage + ": other inputs"}
	}
	return causes
}

// parameterChanges describes the innermost fields that differ, as "seed 1 -> 2".
func parameterChanges(name string, before, after json.RawMessage) (changes []string) {
	var old, fresh map[string]json.RawMessage
	if string(before) == string(after) {
		return nil
	} else if json.Unmarshal(before, &old) != nil || json.Unmarshal(after, &fresh) != nil || old == nil || fresh == nil {
		const longest = 60
		if len(before) > longest || len(after) > longest {
			return []string{name + " changed"}
		}
		return []string{fmt.Sprintf("%s %s -> %s", name, cmp.Or(string(before), "null"), cmp.Or(string(after), "null"))}
	}
	fields := maps.Clone(old)
	maps.Copy(fields, fresh)
	for field := range fields {
		changes = append(changes, parameterChanges(strings.ToLower(field), old[field], fresh[field])...)
	}
	return changes
}
