package render

import (
	"slices"
	"strings"
)

// withoutContext returns the table less its constant Context columns, and a line
// that gives their values.
func (t *Table) withoutContext() (rest *Table, footer string) {
	if len(t.Context) == 0 || len(t.Rows) == 0 {
		return t, ""
	}
	rest = &Table{Title: t.Title, Rows: make([][]Cell, len(t.Rows))}
	var facts []string
	for j, name := range t.Columns {
		first := t.Rows[0][j]
		varies := func(row []Cell) bool { return row[j] != first }
		if !slices.Contains(t.Context, name) || slices.ContainsFunc(t.Rows, varies) {
			rest.Columns = append(rest.Columns, name)
			for i, row := range t.Rows {
				rest.Rows[i] = append(rest.Rows[i], row[j])
			}
		} else if first != Null() {
			facts = append(facts, name+": "+first.String())
		}
	}
	return rest, Printable(strings.Join(facts, ", "))
}
