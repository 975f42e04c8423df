package page

import (
	"unicode/utf8"

	"whichnorm/internal/present/render"
)

const (
	wholeRows  = 40 // A longer table is cut,
	cutRows    = 12 // to this many rows.
	wrapLength = 32 // Text wraps in a column that has a longer cell.
	wideLength = 84 // A table of more characters across is set smaller.
)

// A grid is the part of a table that the page shows.
type grid struct {
	Heads  []cell
	Rows   [][]cell
	Total  int
	Footer string
	length int // Of a line, with wrapped text at its narrowest.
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
		longest := longestCell(column)
		if longest == 0 {
			continue
		}
		class := classOf(column, longest)
		if longest > wrapLength {
			longest = wrapLength / 2
		}
		g.length += max(longest, utf8.RuneCountInString(column.Name)) + 2
		g.Heads = append(g.Heads, cell{column.Name, class})
		for i, text := range column.Cells {
			g.Rows[i] = append(g.Rows[i], cell{text, class})
		}
	}
	return g
}

func longestCell(column render.Column) (length int) {
	for _, text := range column.Cells {
		length = max(length, utf8.RuneCountInString(text))
	}
	return length
}

// classOf leaves numbers, which most cells are, without a class.
func classOf(column render.Column, longest int) string {
	switch {
	case longest > wrapLength:
		return "prose"
	case column.Numeric:
		return ""
	}
	return "text"
}

// IsWide reports whether the table would overrun a sheet of paper at the usual size.
func (g grid) IsWide() bool { return g.length > wideLength }

// IsCut reports whether rows were left out.
func (g grid) IsCut() bool { return len(g.Rows) < g.Total }
