package page

import (
	"slices"
	"unicode/utf8"

	"whichnorm/internal/render"
)

const (
	wholeRows  = 40 // A longer table is cut,
	cutRows    = 12 // to this many rows.
	wrapLength = 32 // Text wraps in a column that has a longer cell.
)

// A grid is the part of a table that the page shows.
type grid struct {
	Heads  []cell
	Rows   [][]cell
	Total  int
	Footer string
}

type cell struct{ Text, Class string }

// newGrid leaves out the columns that are empty in the rows shown.
func newGrid(e Exhibit) grid {
	table, shown := e.Table, len(e.Table.Rows)
	if shown > wholeRows && !e.Whole {
		shown = cutRows
	}
	columns, footer := table.ForReading(shown)
	g := grid{Rows: make([][]cell, shown), Total: len(table.Rows), Footer: footer}
	for _, column := range columns {
		if !slices.ContainsFunc(column.Cells, func(text string) bool { return text != "" }) {
			continue
		}
		class := classOf(column)
		g.Heads = append(g.Heads, cell{column.Name, class})
		for i, text := range column.Cells {
			g.Rows[i] = append(g.Rows[i], cell{text, class})
		}
	}
	return g
}

// classOf leaves numbers, which most cells are, without a class.
func classOf(column render.Column) string {
	switch {
	case slices.ContainsFunc(column.Cells, func(text string) bool { return utf8.RuneCountInString(text) > wrapLength }):
		return "prose"
	case column.Numeric:
		return ""
	}
	return "text"
}

// IsCut reports whether rows were left out.
func (g grid) IsCut() bool { return len(g.Rows) < g.Total }
