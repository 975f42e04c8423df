// Package table reads a table from a file's bytes, for the catalog's recipes and
// for users' files alike. It says what each column holds and leaves the choice of
// features and labels to its caller. Errors name the row and column; the caller
// adds the file.
package table

import (
	"math"
	"strconv"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
)

// Table is a file's cells, less its header, row names and empty rows.
type Table struct {
	Columns []Column

	// Numbers has every cell that is a finite number, and NaN for a missing cell
	// or a word. Where every column is wanted, it is the feature matrix as it is.
	Numbers *matrix.Dense

	RowNames  []string // Empty unless the file names its rows.
	HasHeader bool     // Whether the file names its columns.

	// Label is the column, from 1, that the format itself marks as the class:
	// LIBSVM's first field, or ARFF's class attribute. It is 0 if there is none.
	Label int
	// ClassInRowNames says that the rows are named like stylo's texts, so that
	// ClassesOfNames gives their classes.
	ClassInRowNames bool
	// Sparse says that the file lists only cells other than 0, so columns that it
	// never mentions are 0 too.
	Sparse bool
	// Bare says that the file is a plain array, whose columns are all of one kind.
	Bare bool

	// Notes say what was skipped or assumed, for commands to pass on.
	Notes []string

	sourceColumns []int      // Empty where no column was left out.
	sourceRows    []int32    // Empty where rows simply count from 1.
	texts         textSource // Nil where the file holds only binary numbers.
}

type Column struct {
	Name    string // Its number from 1, where the file gives none.
	Kind    Kind
	Missing int  // The number of missing cells.
	Stray   Cell // The first cell that is neither a number nor missing, if any.

	// Index says that the file saves the column as a row index, as a level of one,
	// or as Orange's notes on the rows. An index that merely names the rows is in
	// Table.RowNames instead.
	Index bool

	// Time says whether the cells are dates or times. Seconds then has each row's
	// place in time, and NaN where the cell is missing.
	Time    TimeKind
	Seconds []float64
}

// TimeKind says in what sense a column's cells are times.
type TimeKind uint8

const (
	NoTime TimeKind = iota
	// Moment is a date, with or without a time of day, in seconds from 1970. The
	// column's Kind is Text.
	Moment
	// TimeOfDay is a clock's reading, in seconds from midnight. The column's Kind is Text.
	TimeOfDay
	// Duration is a length of time. It is a measurement, so the column's Kind is Numeric.
	Duration
)

// Kind says what a column holds.
type Kind uint8

const (
	// Numeric columns hold only numbers and missing cells.
	Numeric Kind = iota
	// MostlyNumeric columns hold more numbers than words. See Column.Stray.
	MostlyNumeric
	// Text columns hold mostly words, or are declared as categories by the file.
	Text
)

// Cell is a cell's text and its index among the table's rows.
type Cell struct {
	Row  int
	Text string
}

// A textSource gives the cells of the listed columns as the file spells them.
type textSource func(columns []int) [][]string

func (t *Table) Rows() int { return t.Numbers.Rows }

func (t *Table) ColumnNames() []string {
	return lists.Map(t.Columns, func(c Column) string { return c.Name })
}

// SourceRow returns the number under which an editor shows row i.
func (t *Table) SourceRow(i int) int {
	if t.sourceRows == nil {
		return i + 1
	}
	return int(t.sourceRows[i])
}

// SourceColumn returns the number, from 1, under which an editor shows column j.
// Row names and empty columns count there, though the table leaves them out.
func (t *Table) SourceColumn(j int) int {
	if t.sourceColumns == nil {
		return j + 1
	}
	return t.sourceColumns[j] + 1
}

// Texts returns the given columns as the file spells them, so "007" and a
// 19-digit ID survive. A missing cell is "". Each call reads the rows once, so
// ask for all the columns that are needed together.
func (t *Table) Texts(columns ...int) [][]string {
	if len(columns) == 0 {
		return nil
	}
	if t.texts != nil {
		return t.texts(columns)
	}
	return lists.Map(columns, func(j int) []string { return formatColumn(t.Numbers, j) })
}

// FormatNumber spells a number in the shortest way that reads back the same, and
// NaN as the empty text of a missing cell.
func FormatNumber(value float64) string {
	switch {
	case math.IsNaN(value):
		return ""
	case value == math.Trunc(value) && math.Abs(value) < 1e15:
		return strconv.FormatInt(int64(value), 10)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

func formatColumn(m *matrix.Dense, j int) []string {
	return lists.Map(m.Column(j), FormatNumber)
}

// namedColumns makes n columns with the given names, numbering those without.
func namedColumns(names []string, n int) []Column {
	columns := make([]Column, n)
	for j := range columns {
		if j < len(names) && names[j] != "" {
			columns[j].Name = names[j]
		} else {
			columns[j].Name = strconv.Itoa(j + 1)
		}
	}
	return columns
}
