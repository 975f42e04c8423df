package table

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
)

var (
	arffCells = dialect{separator: ',', arff: true}
	arffTabs  = dialect{separator: '\t', arff: true}
)

// An attribute is a column that an ARFF header declares.
type attribute struct {
	name    string
	numeric bool
	values  [][]byte // The categories of a nominal attribute.
	layout  string   // How a date is spelt, as package time writes it.
	zero    []byte   // What a sparse row means by leaving it out: 0, or the first category.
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
func readARFF(text []byte, fileSize int, options Options) (*Table, error) {
	records, err := arffCells.records(text)
	if err != nil {
		return nil, err
	}
	attributes, records, err := arffHeader(records)
	if err != nil {
		return nil, err
	}
	if err := cutWeights(records); err != nil {
		return nil, err
	}
	label, tooLarge := arffLabel(attributes), limits.CheckSparse(len(records), len(attributes), fileSize)
	if tooLarge != nil { // One-hot encoding would fill every row.
		attributes = withFlagsAsNumbers(attributes, label)
	}
	var t *Table
	switch sparse := suitsSparse(records, attributes); {
	case sparse && options.takesSparse():
		t, err = readSparseARFF(records, attributes, fileSize, options)
	case sparse && tooLarge != nil:
		err = needsDense(tooLarge)
	case tooLarge != nil:
		err = tooLarge
	default:
		t, err = arffTable(records, attributes, options, func(i int, buffer [][]byte) ([][]byte, error) {
			return arffRow(bytes.TrimSpace(records[i].text), attributes, buffer)
		})
	}
	if err == nil {
		t.Label = label
	}
	return t, err
}

// arffTable reads the cells of some attributes, as a grid does.
func arffTable(records []record, attributes []attribute, options Options, cells func(i int, buffer [][]byte) ([][]byte, error)) (*Table, error) {
	names := lists.Map(attributes, func(a attribute) string { return a.name })
	g := grid{lines: linesOf(records), width: len(attributes), mark: '.', maxCells: limits.Cells, cells: cells}
	g.isMissing = func(j int, cell []byte) bool {
		return len(cell) == 0 || string(cell) == "?" ||
			options.isMissing(j, cell) && !slices.ContainsFunc(attributes[j].values, func(value []byte) bool { return bytes.Equal(value, cell) })
	}
	t, err := g.table(names)
	if err != nil {
		return nil, err
	}
	t.markMissing(options.Missing)
	for j, a := range attributes {
		if column := &t.Columns[j]; !a.numeric {
			column.Kind = Text
		} else if column.Kind == Text {
			column.Kind = MostlyNumeric // Declared as numbers, so its words are stray.
		}
	}
	t.markTimes(nil)
	for j, a := range attributes {
		if a.layout != "" {
			t.markDeclaredDates(j, a.layout)
		}
	}
	return t, nil
}

// cutWeights removes the weight, such as {2}, that may end each row. All rows count
// alike in every analysis, so weights that differ are refused.
func cutWeights(rows []record) error {
	pattern := regexp.MustCompile(`^\{\s*([-+.\deE]+)\s*\}\s*(%.*)?$`)
	var first float64
	for i, row := range rows {
		weight := 1.0
		if at := bytes.LastIndexByte(row.text, '{'); at > 0 && bytes.IndexByte(row.text[:at], '%') < 0 {
			if match := pattern.FindSubmatch(row.text[at:]); match != nil {
				weight, _ = parseNumber(match[1], '.')
				rows[i].text = bytes.TrimRight(row.text[:at], ", \t")
			}
		}
		if i == 0 {
			first = weight
		} else if weight != first {
			return fmt.Errorf("row %d has the weight %g and row %d has %g, but rows cannot be weighted; remove the weights in braces", rows[0].line, first, row.line, weight)
		}
	}
	return nil
}

// javaDateLayout translates a pattern of Java's SimpleDateFormat.
func javaDateLayout(pattern string) string {
	return strings.NewReplacer("'", "", "yyyy", "2006", "yy", "06", "MMMM", "January", "MMM", "Jan", "MM", "01", "M", "1", "DDD", "002", "dd", "02", "d", "2",
		"EEEE", "Monday", "EEE", "Mon", "HH", "15", "H", "15", "hh", "03", "h", "3", "mm", "04", "ss", "05", "SSS", "000", "a", "PM", "XXX", "Z07:00", "Z", "-0700", "z", "MST").Replace(pattern)
}

// arffLabel follows Weka's custom: the class is the attribute of that name, or
// else the last one, if it lists categories.
func arffLabel(attributes []attribute) int {
	if j := slices.IndexFunc(attributes, func(a attribute) bool { return isOneOf(a.name, "class") }); j >= 0 {
		return j + 1
	}
	if len(attributes) > 0 && attributes[len(attributes)-1].values != nil {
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
		if a.values = arffCells.split(rest[1:end], nil); len(a.values) == 1 && len(a.values[0]) > 0 {
			a.values = arffWords(rest[1:end], nil)
		}
		a.zero = firstFilled(a.values)
		return a, nil
	}
	switch kind, rest := arffWord(rest); string(bytes.ToLower(kind)) {
	case "numeric", "real", "integer":
		a.numeric = true
	case "date":
		pattern, _ := arffWord(rest)
		a.layout = javaDateLayout(string(pattern))
	case "string":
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

// arffWords cuts a row as Weka does, at any run of commas and blanks outside quotes.
func arffWords(row []byte, words [][]byte) [][]byte {
	for len(words) <= limits.Columns {
		row = bytes.Trim(row, ", \t")
		word, rest := arffWord(row)
		if len(rest) == len(row) { // The end, or a comment.
			break
		}
		words, row = append(words, word), rest
	}
	return words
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
	if len(cells) < len(attributes) {
		if words := arffWords(row, nil); len(words) == len(attributes) || len(cells) == 1 {
			cells = words
		}
	}
	if len(cells) != len(attributes) {
		return nil, fmt.Errorf("it has %d cells, but the header declares %d attributes; correct the row", len(cells), len(attributes))
	}
	return cells, nil
}
