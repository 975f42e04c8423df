package table

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"whichnorm/internal/ingest/table/decimal"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/parallel"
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
func readLIBSVM(text []byte, fileSize int) (*Table, error) {
	var records []record
	line := int32(0)
	for row := range bytes.Lines(text) {
		if line++; len(libsvmContent(row)) > 0 {
			records = append(records, record{libsvmContent(row), line})
		}
	}
	lowest, highest, err := libsvmIndices(records)
	if err != nil {
		return nil, err
	}
	width := 1 + highest - lowest + 1
	if err := limits.CheckSparse(len(records), width, fileSize); err != nil {
		return nil, err
	}
	numbers := matrix.New(len(records), width)
	parallel.Ranges(context.Background(), len(records), 256, func(from, to int) {
		for i := from; i < to; i++ {
			row := numbers.Row(i)
			row[0], _ = libsvmRow(records[i].text, func(index int, value float64) { row[1+index-lowest] = value })
		}
	})
	names := []string{"label"}
	for index := lowest; index <= highest; index++ {
		names = append(names, "f"+strconv.Itoa(index))
	}
	t, err := numericTable(names, numbers)
	if err == nil {
		t.Label, t.Sparse, t.sourceRows = 1, true, linesOf(records)
	}
	return t, err
}

// libsvmIndices checks every row, and returns the range of the indices.
func libsvmIndices(records []record) (lowest, highest int, err error) {
	const step = 256
	type part struct {
		lowest, highest int
		err             error
	}
	parts := slices.Repeat([]part{{lowest: 1}}, len(records)/step+1)
	parallel.Ranges(context.Background(), len(records), step, func(from, to int) {
		p := part{lowest: 1}
		for _, r := range records[from:to] {
			if _, err := libsvmRow(r.text, func(index int, _ float64) { p.lowest, p.highest = min(p.lowest, index), max(p.highest, index) }); err != nil {
				p.err = fmt.Errorf("row %d: %w", r.line, err)
				break
			}
		}
		parts[from/step] = p
	})
	lowest = 1
	for _, p := range parts {
		if p.err != nil {
			return 0, 0, p.err
		}
		lowest, highest = min(lowest, p.lowest), max(highest, p.highest)
	}
	return lowest, highest, nil
}

func libsvmRow(row []byte, visit func(index int, value float64)) (label float64, err error) {
	field, row := nextField(row)
	label, ok := decimal.Parse(field, '.')
	if !ok {
		return 0, fmt.Errorf("the label %.40q is not one number; give each row one label", field)
	}
	previous := -1
	for field, row = nextField(row); len(field) > 0; field, row = nextField(row) {
		name, cell, _ := bytes.Cut(field, []byte(":"))
		if string(name) == "qid" {
			continue
		}
		index, err := strconv.Atoi(string(name))
		value, ok := decimal.Parse(cell, '.')
		if !ok && len(cell) > 0 && isMissing(cell) {
			value, ok = math.NaN(), true
		}
		switch {
		case err != nil || !ok || index < 0:
			return 0, fmt.Errorf("%.40q is not index:number; correct the row", field)
		case index >= limits.Columns:
			return 0, fmt.Errorf("the index %d is past the limit of %d columns; use fewer columns", index, limits.Columns)
		case index <= previous:
			return 0, fmt.Errorf("the index %d follows %d, but indices must rise; correct the row", index, previous)
		}
		visit(index, value)
		previous = index
	}
	return label, nil
}
