package table

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/ingest/table/decimal"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
)

const marketBanner = "%%matrixmarket"

func isMatrixMarket(text []byte) bool {
	return bytes.EqualFold(text[:min(len(text), len(marketBanner))], []byte(marketBanner))
}

// A market is a Matrix Market file that is being read.
type market struct {
	array   bool    // Every cell is given, a column at a time, and without its place.
	pattern bool    // Only places are given, and each holds 1.
	mirror  float64 // If not 0, one triangle is given, and the other is it times this.

	rows, columns, entries int
	row, column            int // The place of an array's next cell.
	cells                  []matrix.Cell
}

func readMatrixMarket(text []byte, fileSize int, options Options) (*Table, error) {
	m, read := &market{entries: -1}, 0
	banner, _, _ := bytes.Cut(text, []byte("\n"))
	if err := m.readBanner(banner); err != nil {
		return nil, fmt.Errorf("row 1: %w", err)
	}
	for line, content := range marketLines(text) {
		var err error
		if m.entries < 0 {
			err = m.readSize(content, len(text), fileSize)
		} else if read++; read <= m.entries {
			err = m.readEntry(content)
		}
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", line, err)
		}
	}
	if m.entries >= 0 && read != m.entries {
		return nil, fmt.Errorf("the header claims %d entries, but %d follow; save the matrix again", m.entries, read)
	}
	t, err := sparseTable(nil, matrix.FromCells(m.rows, m.columns, m.cells), fileSize, options)
	if err == nil {
		t.Bare = true
	}
	return t, err
}

// marketLines yields the lines that are neither empty nor comments, with their numbers.
func marketLines(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		number := 0
		for line := range bytes.Lines(text) {
			number++
			if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '%' && !yield(number, line) {
				return
			}
		}
	}
}

func (m *market) readBanner(line []byte) error {
	words := strings.Fields(strings.ToLower(string(line[:min(len(line), 200)])))
	known := len(words) == 5 && words[1] == "matrix" && slices.Contains([]string{"coordinate", "array"}, words[2]) &&
		slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, words[3])
	if known {
		m.array, m.pattern = words[2] == "array", words[3] == "pattern"
		m.mirror, known = map[string]float64{"general": 0, "symmetric": 1, "skew-symmetric": -1}[words[4]]
	}
	if !known || m.array && m.pattern {
		return fmt.Errorf("%.80q is not a matrix of real numbers; the banner should be like \"%%%%MatrixMarket matrix coordinate real general\"", bytes.TrimSpace(line))
	}
	return nil
}

func (m *market) readSize(line []byte, textSize, fileSize int) error {
	sizes, rest := []*int{&m.rows, &m.columns, &m.entries}, line
	if m.array {
		sizes = sizes[:2]
	}
	for _, size := range sizes {
		if *size, rest = nextIndex(rest); *size < 0 {
			return fmt.Errorf("%.60q is not the numbers of rows, columns and entries; correct the row", line)
		}
	}
	if err := limits.CheckSparseFile(m.rows, m.columns, fileSize); err != nil {
		return err
	}
	switch {
	case m.mirror != 0 && m.rows != m.columns:
		return fmt.Errorf("a symmetric matrix cannot have %d rows and %d columns; correct the row", m.rows, m.columns)
	case m.array && m.mirror != 0:
		m.entries, m.row = m.rows*(m.rows+int(m.mirror))/2, m.topRow()
	case m.array:
		m.entries = m.rows * m.columns
	}
	if m.entries > min(textSize/2, limits.Cells/2) {
		return fmt.Errorf("the header claims %d entries, which %d bytes cannot hold; the file may be cut short", m.entries, textSize)
	}
	m.cells = make([]matrix.Cell, 0, m.entries)
	return nil
}

// topRow returns the first row that an array gives of its current column.
func (m *market) topRow() int {
	switch m.mirror {
	case 1:
		return m.column
	case -1:
		return m.column + 1
	}
	return 0
}

// nextIndex takes a field from the front of text, and returns -1 unless it is a whole number.
func nextIndex(text []byte) (index int, rest []byte) {
	field, rest := nextField(text)
	index, err := strconv.Atoi(string(field))
	if err != nil {
		return -1, rest
	}
	return index, rest
}

func (m *market) readEntry(line []byte) error {
	i, j, rest := m.row+1, m.column+1, line
	if !m.array {
		i, rest = nextIndex(rest)
		j, rest = nextIndex(rest)
	} else if m.row++; m.row == m.rows {
		m.column++
		m.row = m.topRow()
	}
	if i < 1 || i > m.rows || j < 1 || j > m.columns {
		return fmt.Errorf("the indices in %.60q are out of the range of %d rows and %d columns, which count from 1; correct the row", line, m.rows, m.columns)
	}
	value, ok := 1.0, true
	if !m.pattern {
		var field []byte
		field, rest = nextField(rest)
		value, ok = parseSparseCell(field)
	}
	if !ok || len(rest) > 0 {
		return fmt.Errorf("%.60q does not end in one finite number; correct the row", line)
	}
	m.cells = append(m.cells, matrix.Cell{Row: int32(i - 1), Column: int32(j - 1), Value: value})
	if m.mirror != 0 && i != j {
		m.cells = append(m.cells, matrix.Cell{Row: int32(j - 1), Column: int32(i - 1), Value: m.mirror * value})
	}
	return nil
}

// parseSparseCell reads a finite number, or NaN from a word for a missing one.
func parseSparseCell(cell []byte) (value float64, ok bool) {
	if value, ok = decimal.Parse(cell, '.'); ok {
		return value, true
	}
	return math.NaN(), len(cell) > 0 && isMissing(cell)
}
