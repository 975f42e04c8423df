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
	var constant, facts []string
	for j, name := range t.Columns {
		first := t.Rows[0][j]
		varies := func(row []Cell) bool { return row[j] != first }
		if !slices.Contains(t.Context, name) || slices.ContainsFunc(t.Rows, varies) {
			continue
		}
		constant = append(constant, name)
		if first != Null() {
			facts = append(facts, name+": "+first.String())
		}
	}
	return t.Without(constant...), Printable(strings.Join(facts, ", "))
}
