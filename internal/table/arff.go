package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"whichnorm/internal/limits"
)

var (
	arffCells = dialect{separator: ',', arff: true}
	arffTabs  = dialect{separator: '\t', arff: true}
)

// An attribute is a column that an ARFF header declares.
type attribute struct {
	name    string
	numeric bool
	nominal bool
	zero    []byte // What a sparse row means by leaving it out: 0, or the first category.
}

func isARFF(text []byte) bool {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '%' {
			keyword, _ := arffWord(line)
			return bytes.EqualFold(keyword, []byte("@relation"))
		}
	}
	return false
}

// readARFF reads Weka's format, with dense or sparse rows.
func readARFF(text []byte, fileSize int) (*Table, error) {
	records, err := arffCells.records(text)
	if err != nil {
		return nil, err
	}
	attributes, records, err := arffHeader(records)
	if err != nil {
		return nil, err
	}
	if err := limits.CheckSparse(len(records), len(attributes), fileSize); err != nil {
		return nil, err
	}
	names := make([]string, len(attributes))
	for j, a := range attributes {
		names[j] = a.name
	}
	g := grid{lines: linesOf(records), width: len(attributes), mark: '.', maxCells: limits.Cells}
	g.cells = func(i int, buffer [][]byte) ([][]byte, error) {
		return arffRow(bytes.TrimSpace(records[i].text), attributes, buffer)
	}
	t, err := g.table(names)
	if err != nil {
		return nil, err
	}
	for j, a := range attributes {
		if column := &t.Columns[j]; !a.numeric {
			column.Kind = Text
		} else if column.Kind == Text {
			column.Kind = MostlyNumeric // Declared as numbers, so its words are stray.
		}
	}
	t.Label = arffLabel(attributes)
	return t, nil
}

// arffLabel follows Weka's custom: the class is the attribute of that name, or
// else the last one, if it lists categories.
func arffLabel(attributes []attribute) int {
	if j := slices.IndexFunc(attributes, func(a attribute) bool { return isOneOf(a.name, "class") }); j >= 0 {
		return j + 1
	}
	if attributes[len(attributes)-1].nominal {
		return len(attributes)
	}
	return 0
}

func arffHeader(records []record) (attributes []attribute, data []record, err error) {
	for i, r := range records {
		keyword, rest := arffWord(r.text)
		switch string(bytes.ToLower(keyword)) {
		case "@relation":
		case "@data":
			return attributes, records[i+1:], nil
		case "@attribute":
			a, err := arffAttribute(rest)
			if err != nil {
				return nil, nil, fmt.Errorf("row %d: %w", r.line, err)
			}
			attributes = append(attributes, a)
		default:
			return nil, nil, fmt.Errorf("row %d: an ARFF header has @attribute or @data here, not %.40q", r.line, keyword)
		}
	}
	return nil, nil, errors.New("the ARFF file has no @data line; it may be cut short")
}

func arffAttribute(declaration []byte) (attribute, error) {
	name, rest := arffWord(declaration)
	a := attribute{name: string(name), zero: []byte("0")}
	if end := bytes.LastIndexByte(rest, '}'); end > 0 && rest[0] == '{' {
		a.zero, a.nominal = arffCells.split(rest[1:end], nil)[0], true
		return a, nil
	}
	switch kind, _ := arffWord(rest); string(bytes.ToLower(kind)) {
	case "numeric", "real", "integer":
		a.numeric = true
	case "string", "date":
	default:
		return a, fmt.Errorf("attribute %.40q has the type %.40q; numeric, nominal, string and date can be read", name, kind)
	}
	return a, nil
}

// arffWord takes one word, quoted or not, from the front of text.
func arffWord(text []byte) (word, rest []byte) {
	text = bytes.TrimSpace(text)
	if len(text) > 0 && (text[0] == '"' || text[0] == '\'') {
		if end := arffCells.closingQuote(text, 0); end > 0 {
			return arffCells.unquote(text[:end+1]), bytes.TrimSpace(text[end+1:])
		}
	}
	if end := bytes.IndexAny(text, " \t{},%"); end >= 0 {
		return text[:end], bytes.TrimSpace(text[end:])
	}
	return text, nil
}

func arffRow(row []byte, attributes []attribute, buffer [][]byte) ([][]byte, error) {
	if len(row) > 0 && row[0] == '{' {
		return sparseARFFRow(row[1:], attributes, buffer)
	}
	cells := arffCells.split(row, buffer)
	if len(cells) == 1 {
		cells = arffTabs.split(row, buffer)
	}
	if len(cells) == len(attributes)+1 && len(cells[len(attributes)]) == 0 {
		cells = cells[:len(attributes)]
	}
	if len(cells) != len(attributes) {
		return nil, fmt.Errorf("it has %d cells, but the header declares %d attributes; correct the row", len(cells), len(attributes))
	}
	return cells, nil
}

// sparseARFFRow reads "index value, index value}", where indices count from 0.
func sparseARFFRow(rest []byte, attributes []attribute, buffer [][]byte) ([][]byte, error) {
	cells := slices.Grow(buffer, len(attributes))
	for _, a := range attributes {
		cells = append(cells, a.zero)
	}
	for {
		if rest = bytes.TrimLeft(rest, ", \t"); len(rest) == 0 {
			return nil, errors.New("the sparse row has no closing }; the file may be cut short")
		} else if rest[0] == '}' {
			return cells, nil
		}
		var index []byte
		index, rest = arffWord(rest)
		j, err := strconv.Atoi(string(index))
		if err != nil || j < 0 || j >= len(cells) {
			return nil, fmt.Errorf("%.40q is not an attribute's index, from 0 to %d; correct the row", index, len(cells)-1)
		}
		cells[j], rest = arffWord(rest)
	}
}
