// Package scoresheet finds the methods, data sets and scores in a user's table of
// results, whether it is wide (a column for each method) or long (a row for each score).
package scoresheet

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// Options name columns, by name or by number from 1. What is unset is detected.
type Options struct {
	Method  []string // Together they name a row's method.
	Dataset []string // Together they name a row's data set.
	Score   string
	Drop    []string
	Keep    []string // Methods that would be taken for something else.
}

// Sheet has a score for every method on every data set.
type Sheet struct {
	Methods []string    // By name, so that nothing depends on the file's order.
	Scores  [][]float64 // A row for each data set.
	Notes   []string    // What was left out or averaged.

	CostName string // The name, if any, that shows the scores to be errors, losses or times.
}

// reading is a table on its way to a Sheet.
type reading struct {
	*table.Table
	texts [][]string
	free  []int // The columns that have no role yet.
	kept  []int
	notes []string

	method, dataset, repeat []int
	scores                  []int
	datasetNames            []string // By row; nil where each row, or each score column, is a data set.
}

// Read sorts a table's cells into a sheet. A data set that lacks any method's
// score is left out, since ranks among different methods cannot be averaged.
func Read(t *table.Table, options Options) (*Sheet, error) {
	r := &reading{Table: t}
	for j := range t.Columns {
		r.free = append(r.free, j)
	}
	r.texts = t.Texts(r.free...)
	if err := r.assignColumns(options); err != nil {
		return nil, err
	}
	cells, err := r.gather()
	if err != nil {
		return nil, err
	}
	return r.complete(cells)
}

// scoresByDataset holds, by data set and then by method, the scores of all repeats.
type scoresByDataset map[string]map[string][]float64

func (r *reading) gather() (scoresByDataset, error) {
	cells := make(scoresByDataset)
	firstRow := make(map[[3]string]int)
	for i := range r.Rows() {
		if j := slices.IndexFunc(r.method, func(j int) bool { return r.texts[j][i] != "" }); j < 0 && r.method != nil {
			return nil, fmt.Errorf("%s: the method has no name; fill the cell", r.place(i, r.method[0]))
		}
		key := [3]string{r.datasetOf(i), r.joined(r.method, i), r.joined(r.repeat, i)}
		if first, seen := firstRow[key]; seen {
			return nil, r.repeatError(first, i)
		}
		firstRow[key] = i
		for _, j := range r.scores {
			dataset, method := key[0], key[1]
			if r.method == nil {
				method = r.Columns[j].Name
			} else if r.datasetNames == nil {
				dataset = r.Columns[j].Name
			}
			score := r.Numbers.At(i, j)
			if text := r.texts[j][i]; math.IsNaN(score) && !isGap(text) {
				return nil, fmt.Errorf("%s: %q is not a finite score; correct or empty the cell, or leave the column out with %s",
					r.place(i, j), intake.Shown(text), option.Drop.With(strconv.Itoa(r.SourceColumn(j))))
			}
			if cells[dataset] == nil {
				cells[dataset] = make(map[string][]float64)
			}
			cells[dataset][method] = append(cells[dataset][method], score)
		}
	}
	return cells, nil
}

// isGap knows an empty cell, and the dashes that papers print in one.
func isGap(text string) bool { return strings.Trim(text, "-–—") == "" }

func (r *reading) datasetOf(i int) string {
	switch {
	case r.datasetNames != nil:
		return r.datasetNames[i]
	case r.method != nil:
		return ""
	}
	return fmt.Sprintf("row %d", r.SourceRow(i))
}

func (r *reading) joined(columns []int, i int) string {
	var parts []string
	for _, j := range columns {
		if r.texts[j][i] != "" {
			parts = append(parts, r.texts[j][i])
		}
	}
	return strings.Join(parts, " / ")
}

func (r *reading) repeatError(first, second int) error {
	what := strings.Trim(r.datasetOf(second)+" and "+r.joined(r.method, second), " ")
	return fmt.Errorf("rows %d and %d are both for %s; remove one, or list the columns that tell them apart in %w or %w (repeats are averaged where a column named fold, run or seed numbers them)",
		r.SourceRow(first), r.SourceRow(second), intake.Shown(strings.TrimSuffix(strings.TrimPrefix(what, "and "), " and")), option.Method, option.Dataset)
}

func (r *reading) complete(cells scoresByDataset) (*Sheet, error) {
	scored := make(map[string]int) // By method, the data sets on which it has a score.
	for _, byMethod := range cells {
		for method, scores := range byMethod {
			if scored[method] += 0; !slices.ContainsFunc(scores, math.IsNaN) {
				scored[method]++
			}
		}
	}
	sheet := &Sheet{Methods: slices.Sorted(maps.Keys(scored))}
	if len(sheet.Methods) < 2 {
		return nil, fmt.Errorf("ranking needs two or more methods, but it has %d%s; give each method a column of scores, or name the column of methods with %w",
			len(sheet.Methods), listed(sheet.Methods), option.Method)
	}
	var incomplete []string
	for _, dataset := range slices.Sorted(maps.Keys(cells)) {
		if row := means(cells[dataset], sheet.Methods); row != nil {
			sheet.Scores = append(sheet.Scores, row)
		} else {
			incomplete = append(incomplete, dataset)
		}
	}
	gaps := ""
	if len(incomplete) > 0 {
		sparsest := slices.MinFunc(sheet.Methods, func(a, b string) int { return cmp.Compare(scored[a], scored[b]) })
		gaps = fmt.Sprintf("%d of %d data sets lack a score%s; %s has the most gaps", len(incomplete), len(cells), listed(incomplete), intake.Shown(sparsest))
		r.notes = append(r.notes, "left out as incomplete: "+gaps)
	}
	if len(sheet.Scores) < 2 {
		return nil, fmt.Errorf("ranking needs two or more data sets with a score for every method, but %s", cmp.Or(gaps, "it has one"))
	}
	sheet.Notes, sheet.CostName = slices.Concat(r.Notes, r.notes), r.costName()
	return sheet, nil
}

// means averages each method's repeats, or returns nil if a score is missing.
func means(byMethod map[string][]float64, methods []string) []float64 {
	if len(byMethod) < len(methods) {
		return nil
	}
	row := make([]float64, len(methods))
	for j, method := range methods {
		if row[j] = stat.Mean(slices.Sorted(slices.Values(byMethod[method])), nil); math.IsNaN(row[j]) {
			return nil
		}
	}
	return row
}

func (r *reading) place(i, j int) string {
	return fmt.Sprintf("row %d, column %d (%s)", r.SourceRow(i), r.SourceColumn(j), intake.Shown(r.Columns[j].Name))
}

// listed gives the first few names in brackets, after a space.
func listed(names []string) string {
	if len(names) == 0 {
		return ""
	}
	shown := lists.Map(names[:min(len(names), 6)], intake.Shown)
	if len(names) > len(shown) {
		shown = append(shown, "...")
	}
	return " (" + strings.Join(shown, ", ") + ")"
}
