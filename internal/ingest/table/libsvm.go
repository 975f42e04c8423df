package table

import (
	"bytes"
	"fmt"
	"strconv"

	"whichnorm/internal/ingest/table/decimal"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
)

// isLIBSVM knows rows such as "+1 3:0.5 7:2". A row of zeros is its label alone.
func isLIBSVM(text []byte) bool {
	rows, entries := 0, 0
	for line := range bytes.Lines(text) {
		if line = libsvmContent(line); len(line) == 0 {
			continue
		}
		label, rest := nextField(line)
		field, _ := nextField(rest)
		index, _, isPair := bytes.Cut(field, []byte(":"))
		isClock := len(field) == 5 && len(index) == 2 && (field[0] == '0' || field[3] == '0') // As 09:30 or 12:05.
		if _, ok := decimal.Parse(bytes.ReplaceAll(label, []byte(","), nil), '.'); !ok || isClock ||
			len(field) > 0 && (!isPair || bytes.Count(field, []byte(":")) > 1 || !isNumber(index) && string(index) != "qid") {
			return false
		}
		if rows++; isPair {
			entries++
		}
		if rows == 20 {
			break
		}
	}
	return entries > 0
}

func libsvmContent(line []byte) []byte {
	line, _, _ = bytes.Cut(line, []byte("#"))
	return bytes.TrimSpace(line)
}

func nextField(text []byte) (field, rest []byte) {
	start := 0
	for start < len(text) && isBlank(text[start]) {
		start++
	}
	end := start
	for end < len(text) && !isBlank(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

// readLIBSVM puts the label in the first column, and index i in the column named
// "fi". Indices count from 1, or from 0 where one is 0, as scikit-learn writes them.
func readLIBSVM(text []byte, fileSize int, options Options) (*Table, error) {
	var records []record
	line := int32(0)
	for row := range bytes.Lines(text) {
		if line++; len(libsvmContent(row)) > 0 {
			records = append(records, record{libsvmContent(row), line})
		}
	}
	// Index i goes to column i+1 at first, which leaves room for an index of 0.
	numbers, lowest, highest := matrix.NewSparse(0, bytes.Count(text, []byte(":"))+len(records)), 1, 0
	for _, r := range records {
		err := libsvmRow(r.text, func(index int, value float64) {
			if numbers.Append(int32(1+index), value); index != labelIndex {
				lowest, highest = min(lowest, index), max(highest, index)
			}
		})
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", r.line, err)
		}
		numbers.EndRow()
	}
	numbers.Cols = 1 + highest - lowest + 1
	if err := limits.CheckSparseFile(numbers.Rows, numbers.Cols, fileSize); err != nil {
		return nil, err
	}
	for at, column := range numbers.Sparse.Columns {
		numbers.Sparse.Columns[at] = max(0, column-int32(lowest))
	}
	names := []string{"label"}
	for index := lowest; index <= highest; index++ {
		names = append(names, "f"+strconv.Itoa(index))
	}
	options.Missing = nil // The format has no place for other words.
	t, err := sparseTable(names, numbers, fileSize, options)
	if err == nil {
		t.Label, t.Sparse, t.sourceRows = 1, true, linesOf(records)
	}
	return t, err
}

// labelIndex is the index under which libsvmRow visits a row's label.
const labelIndex = -1

func libsvmRow(row []byte, visit func(index int, value float64)) error {
	field, row := nextField(row)
	label, ok := decimal.Parse(field, '.')
	if !ok {
		return fmt.Errorf("the label %.40q is not one number; give each row one label", field)
	}
	visit(labelIndex, label)
	previous := labelIndex
	for field, row = nextField(row); len(field) > 0; field, row = nextField(row) {
		name, cell, _ := bytes.Cut(field, []byte(":"))
		if string(name) == "qid" {
			continue
		}
		index, err := strconv.Atoi(string(name))
		value, ok := parseSparseCell(cell)
		switch {
		case err != nil || !ok || index < 0:
			return fmt.Errorf("%.40q is not index:number; correct the row", field)
		case index >= limits.SparseColumns:
			return fmt.Errorf("the index %d is past the limit of %d columns; use fewer columns", index, limits.SparseColumns)
		case index <= previous:
			return fmt.Errorf("the index %d follows %d, but indices must rise; correct the row", index, previous)
		}
		visit(index, value)
		previous = index
	}
	return nil
}
