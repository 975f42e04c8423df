// Package render writes typed tables for terminals, programs and papers. Text
// from users stays text in every format.
package render

import (
	"bufio"
	"database/sql/driver"
	"io"
	"iter"
	"math"
	"slices"
)

type kind uint8

const (
	kindNull kind = iota
	kindInt
	kindReal
	kindText
)

// Cell is null, an integer, a real number or text. The zero Cell is null.
// Cells are comparable.
type Cell struct {
	kind    kind
	integer int64
	real    float64
	text    string
}

// Null returns the cell of an undefined value.
func Null() Cell { return Cell{} }

func Int[T ~int | ~int32 | ~int64](v T) Cell { return Cell{kind: kindInt, integer: int64(v)} }

// Real returns a real cell. NaN is null, as it is in SQLite.
func Real(v float64) Cell {
	if math.IsNaN(v) {
		return Null()
	}
	return Cell{kind: kindReal, real: v}
}

// Optional returns a real cell, or null for nil.
func Optional(v *float64) Cell {
	if v == nil {
		return Null()
	}
	return Real(*v)
}

// Bool returns 1 or 0, as SQLite spells truth.
func Bool(v bool) Cell {
	if v {
		return Int(1)
	}
	return Int(0)
}

func Text(v string) Cell { return Cell{kind: kindText, text: v} }

// Float returns the value of a real cell.
func (c Cell) Float() float64 { return c.real }

// Value returns nil, an int64, a float64 or a string.
func (c Cell) Value() driver.Value {
	switch c.kind {
	case kindInt:
		return c.integer
	case kindReal:
		return c.real
	case kindText:
		return c.text
	}
	return nil
}

// String returns the value at full precision and unescaped. Null is empty.
func (c Cell) String() string { return string(c.appendExact(nil)) }

// Table is a table held in memory. Every row has one cell for each column.
type Table struct {
	Title   string // Shown above the table, except in CSV and JSON.
	Columns []string
	Rows    [][]Cell
	// Context names columns that often hold one value throughout. The formats for
	// reading then give it once, below the table, and leave out a null.
	Context []string
}

// NewTable returns a table without rows.
func NewTable(columns ...string) *Table { return &Table{Columns: columns} }

// Add appends a row. It panics if the row does not fit the columns.
func (t *Table) Add(cells ...Cell) {
	if len(cells) != len(t.Columns) {
		panic("render: a row and the header differ in length")
	}
	t.Rows = append(t.Rows, cells)
}

func (t *Table) Write(w io.Writer, format Format) error {
	if format.ForPrograms() {
		return Stream(w, format, t.Columns, slices.Values(t.Rows))
	}
	out := bufio.NewWriterSize(w, bufferSize)
	t, footer := t.withoutContext()
	switch format {
	case Markdown:
		writeMarkdown(out, t, footer)
	case LaTeX:
		writeLaTeX(out, t, footer)
	default:
		writeTerminal(out, t, footer)
	}
	return out.Flush()
}

const bufferSize = 64 << 10

// Stream writes rows as they come, and rows may reuse its slice. CSV and JSON
// take constant memory; the other formats hold every row, to align columns.
func Stream(w io.Writer, format Format, columns []string, rows iter.Seq[[]Cell]) error {
	switch format {
	case CSV:
		return writeCSV(w, columns, rows)
	case JSON:
		return writeJSON(w, columns, rows)
	}
	table := NewTable(columns...)
	for row := range rows {
		table.Add(slices.Clone(row)...)
	}
	return table.Write(w, format)
}
