package render

import (
	"slices"

	"whichnorm/internal/sys/lists"
)

// Column is one column as people read it: rounded, printable and not escaped.
type Column struct {
	Name    string
	Cells   []string
	Numeric bool
}

// ForReading returns the first rows as the terminal shows them, for a caller with a
// layout of its own. The footer gives the constant Context columns.
func (t *Table) ForReading(rows int) (columns []Column, footer string) {
	rest, footer := t.withoutContext()
	head := &Table{Columns: rest.Columns, Rows: rest.Rows[:min(rows, len(rest.Rows))]}
	for _, c := range readable(head, func(s string) string { return s }) {
		columns = append(columns, Column{Name: c.lines[0], Cells: c.lines[1:], Numeric: c.numeric})
	}
	return columns, footer
}

// Without returns a copy of the table that lacks the named columns.
func (t *Table) Without(names ...string) *Table {
	return t.pick(lists.Where(t.Columns, func(name string) bool { return !slices.Contains(names, name) }))
}

// Rounded returns a cell that stands alone as people read it.
func (c Cell) Rounded() string {
	return Printable(c.rounded(columnDecimals([][]Cell{{c}}, 0)))
}

// Replace changes every cell that equals old.
func (t *Table) Replace(old, replacement Cell) {
	for _, row := range t.Rows {
		for j := range row {
			if row[j] == old {
				row[j] = replacement
			}
		}
	}
}

// Only returns a copy of the table with the named columns, in that order.
func (t *Table) Only(names ...string) *Table {
	return t.pick(lists.Map(names, func(name string) int { return slices.Index(t.Columns, name) }))
}

func (t *Table) pick(columns []int) *Table {
	kept := &Table{Title: t.Title, Context: t.Context, Columns: lists.Pick(t.Columns, columns)}
	kept.Rows = lists.Map(t.Rows, func(row []Cell) []Cell { return lists.Pick(row, columns) })
	return kept
}
