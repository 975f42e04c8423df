package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
)

// eachARFFEntry reads "index value, index value}", where indices count from 0.
func eachARFFEntry(rest []byte, attributes int, visit func(j int, cell []byte)) error {
	for {
		if rest = bytes.TrimLeft(rest, ", \t"); len(rest) == 0 {
			return errors.New("the sparse row has no closing }; the file may be cut short")
		} else if rest[0] == '}' {
			return nil
		}
		var index, cell []byte
		index, rest = arffWord(rest)
		j, err := strconv.Atoi(string(index))
		if err != nil || j < 0 || j >= attributes {
			return fmt.Errorf("%.40q is not an attribute's index, from 0 to %d; correct the row", index, attributes-1)
		}
		cell, rest = arffWord(rest)
		visit(j, cell)
	}
}

func sparseARFFRow(rest []byte, attributes []attribute, buffer [][]byte) ([][]byte, error) {
	cells := slices.Grow(buffer, len(attributes))
	for _, a := range attributes {
		cells = append(cells, a.zero)
	}
	return cells, eachARFFEntry(rest, len(cells), func(j int, cell []byte) { cells[j] = cell })
}

// suitsSparse says whether rows are all sparse, and most of their cells left out.
func suitsSparse(rows []record, attributes []attribute) bool {
	entries := 0
	for _, row := range rows {
		if !bytes.HasPrefix(bytes.TrimSpace(row.text), []byte("{")) {
			return false
		}
		entries += 1 + bytes.Count(row.text, []byte(","))
	}
	worded := lists.Count(attributes, func(a attribute) bool { return !a.numeric })
	return matrix.SuitsSparse(len(rows), len(attributes), entries+worded*len(rows)) &&
		!slices.ContainsFunc(attributes, func(a attribute) bool { return a.layout != "" })
}

// withFlagsAsNumbers takes each attribute of the values {0,1}, but for the label, for a number.
func withFlagsAsNumbers(attributes []attribute, label int) []attribute {
	attributes = slices.Clone(attributes)
	for j, a := range attributes {
		if j != label-1 && len(a.values) == 2 && string(a.values[0]) == "0" && string(a.values[1]) == "1" {
			attributes[j].numeric = true
		}
	}
	return attributes
}

// readSparseARFF keeps the numeric attributes sparse. The few others are read as a table of
// their own, and then put in their places.
func readSparseARFF(rows []record, attributes []attribute, fileSize int, options Options) (*Table, error) {
	worded := lists.Where(attributes, func(a attribute) bool { return !a.numeric })
	if err := errors.Join(limits.CheckSparseFile(len(rows), len(attributes), fileSize), limits.CheckSparse(len(rows), len(worded), fileSize)); err != nil {
		return nil, err
	}
	entries := func(i int, visit func(j int, cell []byte)) error {
		return eachARFFEntry(bytes.TrimSpace(rows[i].text)[1:], len(attributes), visit)
	}
	words := &Table{}
	if len(worded) > 0 {
		var err error
		few := lists.Map(worded, func(j int) attribute { return attributes[j] })
		words, err = arffTable(rows, few, options, func(i int, cells [][]byte) ([][]byte, error) {
			for _, a := range few {
				cells = append(cells, a.zero)
			}
			return cells, entries(i, func(j int, cell []byte) {
				if at, found := slices.BinarySearch(worded, j); found {
					cells[at] = cell
				}
			})
		})
		if err != nil {
			return nil, err
		}
	}
	numbers := matrix.NewSparse(len(attributes), 0)
	for i, row := range rows {
		var stray error
		err := entries(i, func(j int, cell []byte) {
			if value, ok := parseSparseCell(cell); attributes[j].numeric && ok {
				numbers.Append(int32(j), value)
			} else if attributes[j].numeric {
				stray = fmt.Errorf("%.40q is not a finite number, as attribute %.40q is declared to be; correct the row", cell, attributes[j].name)
			}
		})
		if err := cmp.Or(err, stray); err != nil {
			return nil, fmt.Errorf("row %d: %w", row.line, err)
		}
		for at, j := range worded {
			numbers.Append(int32(j), words.Numbers.At(i, at))
		}
		numbers.EndRow()
	}
	t, err := numericTable(lists.Map(attributes, func(a attribute) string { return a.name }), numbers)
	if err != nil {
		return nil, err
	}
	t.takeColumns(worded, words)
	t.sourceRows = linesOf(rows)
	return t, nil
}
