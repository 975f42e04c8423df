package table

import (
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
)

// dropMargins removes the empty columns that have no name, and takes a first
// column without a name for the rows' names.
func (r *rawRows) dropMargins(t *Table, names []string) {
	first := r.split(r.records[0], nil)
	name := func(j int) string {
		if j < len(names) {
			return names[j]
		}
		return ""
	}
	var kept []int
	for j, column := range t.Columns {
		if name(j) != "" || column.Missing < t.Rows() || j < len(first) && isFilled(first[j]) {
			kept = append(kept, j)
		}
	}
	if len(kept) == 0 {
		return
	}
	if names != nil {
		t.markIndexLevels(kept, name)
	}
	if j := kept[0]; names == nil { // Without names, only its place tells a column: gaps within stay.
		kept = indices.Below[int](kept[len(kept)-1] + 1)[j:]
	} else if len(kept) > 1 && isOneOf(name(j), "|unnamed: 0|rownames|row.names") {
		if rowNames := r.column(j); areRowNames(t, j, rowNames) {
			if t.RowNames = rowNames; t.Columns[j].Time == NoTime {
				kept = kept[1:]
			}
			if last := t.Numbers.At(t.Rows()-1, j); t.Columns[j].Kind == Numeric && last != float64(t.Rows()) && last != float64(t.Rows()-1) {
				t.Notes = append(t.Notes, fmt.Sprintf("took the numbers in column %d for row names; if they are data, name the column in the header", j+1))
			}
		}
	}
	if len(kept) < len(t.Columns) {
		t.keepColumns(kept)
	}
}

// markIndexLevels knows how pandas saves a MultiIndex: its levels come first, hold no
// fractions, and have blank headers unless they were named. Words in the first column
// alone are left to be classes.
func (t *Table) markIndexLevels(columns []int, name func(j int) string) {
	const mostLevels = 6
	var blank []int
	columns = columns[:min(len(columns), mostLevels+1)]
	if !slices.ContainsFunc(columns, func(j int) bool { return name(j) == "" }) {
		return
	}
	for k, j := range columns {
		if name(j) == "" {
			blank = append(blank, j)
		} else if isClass := k == 1 && t.Columns[columns[0]].Kind == Text && t.Columns[columns[0]].Time == NoTime; !isClass {
			for _, level := range blank {
				t.Columns[level].Index = true
			}
		} else {
			blank = nil
		}
		for i := range t.Rows() {
			if value := t.Numbers.At(i, j); isFraction(value) && !math.IsNaN(value) {
				return
			}
		}
	}
}

// column returns cells as they are written, since a row may well be named "NA".
func (r *rawRows) column(j int) []string {
	texts := make([]string, len(r.records))
	var cells [][]byte
	for i, row := range r.records {
		if cells = r.split(row, cells[:0]); j < len(cells) {
			texts[i] = string(cells[j])
		}
	}
	return texts
}

// areRowNames tells names and an index from measurements and classes. An index may
// repeat, as pandas leaves it after joining tables.
func areRowNames(t *Table, j int, texts []string) bool {
	distinct := countDistinct(texts)
	if t.Columns[j].Kind != Numeric {
		return 10*distinct >= 9*len(texts)
	}
	values := t.Numbers.Column(j)
	countsUp := len(values) > 2 && values[0] == 0 && values[1] == 1 && values[2] == 2 && distinct > 10
	return !slices.ContainsFunc(values, isFraction) && (2*distinct > len(texts) || countsUp)
}

func (t *Table) keepColumns(kept []int) {
	texts := t.texts
	t.Columns, t.Numbers, t.sourceColumns = lists.Pick(t.Columns, kept), matrix.SelectColumns(t.Numbers, kept), kept
	t.texts = func(columns []int) [][]string { return texts(lists.Pick(kept, columns)) }
}
