package scoresheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// What columns are usually called, as key spells them.
const (
	methodNames  = "method methods algorithm algorithms algo alg classifier model learner estimator approach system solver distance"
	datasetNames = "dataset datasets data set problem task benchmark instance corpus database db"
	repeatNames  = "fold run seed repeat rep repetition replicate trial split iteration resample"
	scoreNames   = "score value result accuracy acc"
)

// key spells "Data set name" and "dataset_id" as "dataset".
func key(name string) string {
	letters := table.Letters(name)
	for _, suffix := range []string{"name", "id", "number", "no"} {
		letters = cmp.Or(strings.TrimSuffix(letters, suffix), letters)
	}
	return letters
}

func (r *reading) isNamed(j int, names string) bool {
	return slices.Contains(strings.Fields(names), key(r.Columns[j].Name))
}

// take gives a role to the first n free columns that match, or to all if n is negative.
func (r *reading) take(n int, matches func(j int) bool) (taken []int) {
	for _, j := range r.free {
		if len(taken) != n && !slices.Contains(r.kept, j) && matches(j) {
			taken = append(taken, j)
		}
	}
	r.free = slices.DeleteFunc(r.free, func(j int) bool { return slices.Contains(taken, j) })
	return taken
}

func (r *reading) takeNamed(choice option.Name, names ...string) ([]int, error) {
	columns, err := intake.FindColumns(r.Table, choice, names)
	for _, j := range columns {
		if r.take(1, func(other int) bool { return other == j }) == nil {
			return nil, fmt.Errorf("%w: column %d is named twice; give it one role", choice, r.SourceColumn(j))
		}
	}
	return columns, err
}

func (r *reading) assignColumns(options Options) error {
	var errs [5]error
	_, errs[0] = r.takeNamed(option.Drop, options.Drop...)
	r.method, errs[1] = r.takeNamed(option.Method, options.Method...)
	r.dataset, errs[2] = r.takeNamed(option.Dataset, options.Dataset...)
	r.scores, errs[3] = r.takeNamed(option.Score, options.Score)
	r.kept, errs[4] = r.takeNamed(option.Keep, options.Keep...)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	r.free = append(r.free, r.kept...)
	r.leaveOut("empty", func(j int) bool {
		return !slices.ContainsFunc(r.texts[j], func(text string) bool { return !isGap(text) })
	})
	r.repeat = r.take(-1, func(j int) bool { return r.isNamed(j, repeatNames) && r.holdsNames(j) })
	if err := r.findNames(); err != nil {
		return err
	}
	r.leaveOutNonScores()
	if err := r.findScores(); err != nil {
		return err
	}
	if r.repeat != nil {
		r.notef("averaged each method's scores on a data set over%s", listed(r.names(r.repeat)))
	}
	return nil
}

// findNames finds the columns that name the methods and the data sets.
func (r *reading) findNames() error {
	if r.method == nil {
		r.method = r.take(1, func(j int) bool { return r.isNamed(j, methodNames) && r.holdsWords(j) })
	}
	if r.dataset == nil {
		r.dataset = r.take(-1, func(j int) bool { return r.isNamed(j, datasetNames) && r.holdsNames(j) })
	}
	if r.method == nil && r.dataset != nil && r.repeats(r.dataset) && (r.repeat == nil || r.repeats(slices.Concat(r.dataset, r.repeat))) {
		r.method = r.take(1, func(j int) bool { return r.holdsWords(j) && !r.repeats(slices.Concat(r.dataset, r.repeat, []int{j})) })
	}
	if r.dataset == nil && (r.RowNames == nil || r.method != nil) {
		if r.method == nil || r.repeats(r.method) {
			r.dataset = r.take(1, func(j int) bool { return r.holdsWords(j) && (r.method != nil || !r.repeats([]int{j})) })
		}
		if r.dataset == nil && r.method == nil {
			r.dataset = r.take(1, r.holdsWords)
		}
	}
	if r.dataset == nil && r.repeat != nil {
		r.dataset, r.repeat = r.repeat, nil
		r.notef("the blocks%s stand in for data sets; if they share rows, as folds do, the p-values are too small", listed(r.names(r.dataset)))
	}
	if r.dataset == nil {
		if r.method == nil && r.RowNames != nil && !hasRepeats(r.RowNames) {
			r.datasetNames = r.RowNames
		}
		return nil
	}
	if r.method != nil {
		for _, j := range slices.Concat(r.dataset, r.method) {
			r.unifySpellings(j)
		}
	}
	for i := range r.Rows() {
		name := r.joined(r.dataset, i)
		if name == "" && r.method != nil {
			return fmt.Errorf("%s: the data set has no name; fill the cell", r.place(i, r.dataset[0]))
		}
		r.datasetNames = append(r.datasetNames, cmp.Or(name, fmt.Sprintf("row %d", r.SourceRow(i))))
	}
	return nil
}

// unifySpellings takes "KNN" and "knn" for one name, unless the table gives both a
// score on one data set. The commonest spelling stays.
func (r *reading) unifySpellings(j int) {
	written := r.texts[j]
	fold := func(name string) string { return strings.ToLower(norm.NFKC.String(name)) }
	uses, usual := make(map[string]int), make(map[string]string)
	for _, name := range slices.Sorted(slices.Values(written)) {
		if uses[name]++; uses[name] > uses[usual[fold(name)]] {
			usual[fold(name)] = name
		}
	}
	r.texts[j] = lists.Map(written, func(name string) string { return usual[fold(name)] })
	if r.repeats(slices.Concat(r.dataset, r.method, r.repeat)) {
		r.texts[j] = written
	}
}

func (r *reading) findScores() error {
	isLong := r.method != nil && r.datasetNames != nil
	switch {
	case r.scores != nil && !isLong:
		return fmt.Errorf("%w is for a table with a row for each method and data set; name their columns with %w and %w", option.Score, option.Method, option.Dataset)
	case r.scores != nil:
	case !isLong:
		if r.scores = r.free; hasRepeats(r.names(r.scores)) {
			return fmt.Errorf("two columns of scores have the same name%s; rename one", listed(r.names(r.scores)))
		}
		if r.method != nil {
			r.notef("each row is a method, so the columns%s are taken for data sets", listed(r.names(r.scores)))
		}
	case len(r.free) == 1:
		r.scores = r.free
	default:
		candidates := r.names(r.free)
		if r.scores = r.take(-1, func(j int) bool { return r.isNamed(j, scoreNames) }); len(r.scores) != 1 {
			return fmt.Errorf("%d columns could hold the scores%s; name one with %w", len(candidates), listed(candidates), option.Score)
		}
		r.notef("ranked by %s; %s picks another column%s", intake.Shown(r.Columns[r.scores[0]].Name), option.Score, listed(r.names(r.free)))
	}
	return nil
}

// holdsWords tells names from scores with remarks, such as "0.81*" or "timeout".
func (r *reading) holdsWords(j int) bool {
	if r.Columns[j].Kind != table.Text {
		return false
	}
	if r.isNamed(j, methodNames+" "+datasetNames+" name") {
		return true
	}
	return !slices.ContainsFunc(r.texts[j], func(text string) bool {
		rest := strings.TrimLeft(text, "0123456789")
		return len(rest) < len(text) && (rest == "" && j > 0 || strings.IndexAny(rest, ".,") == 0)
	})
}

func (r *reading) holdsNames(j int) bool { return r.Columns[j].Kind != table.Numeric || r.isWhole(j) }

// repeats says whether two rows agree in all the given columns.
func (r *reading) repeats(columns []int) bool {
	keys := make([]string, r.Rows())
	for i := range keys {
		keys[i] = r.joined(columns, i)
	}
	return hasRepeats(keys)
}

func hasRepeats(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}

func (r *reading) names(columns []int) []string {
	return lists.Map(columns, func(j int) string { return r.Columns[j].Name })
}

func (r *reading) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}
