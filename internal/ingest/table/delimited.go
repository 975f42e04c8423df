package table

import (
	"bytes"
	"cmp"
	"slices"

	"whichnorm/internal/sys/lists"
)

func readDelimited(text []byte, options Options) (*Table, error) {
	var announced byte
	if end := lineEnd(text, 0); end < 16 { // Excel's own first line, such as "sep=;".
		if line := bytes.Trim(text[:end], "\"\r"); len(line) == 5 && bytes.EqualFold(line[:4], []byte("sep=")) {
			announced, text = line[4], text[end:]
		}
	}
	d := dialect{separator: cmp.Or(options.Separator, announced), keepEmpty: options.KeepEmptyRows}
	if d.separator == 0 {
		d.separator = detectSeparator(text, options.Decimal)
	}
	records, err := d.records(text)
	if err != nil {
		return nil, err
	}
	rows := &rawRows{records: records, maxCells: 2*len(text) + 1, pointIsUsual: d.separator != ';'}
	rows.split = func(r record, buffer [][]byte) [][]byte { return d.split(r.text, buffer) }
	rows.mayHoldComma = func(r record) bool { return d.hasCommaInCell(r.text) }
	if d.keepEmpty {
		rows.setAsideEmptyRows(d)
	}
	rows.dropComments()
	if d.separator != '\t' || options.Header == WithoutHeader {
		return rows.table(options)
	}
	orange, isOrange := rows.takeOrangeHeader()
	if isOrange {
		options.Header = WithHeader
		rows.empty = slices.DeleteFunc(rows.empty, func(row record) bool { return row.line == 3 })
	}
	t, err := rows.table(options)
	if err == nil {
		orange.describe(t)
	}
	return t, err
}

// setAsideEmptyRows moves them out of the way of finding the layout. A line without
// a separator is mere spacing, except in a table of one column.
func (r *rawRows) setAsideEmptyRows(d dialect) {
	all := r.records
	r.records = slices.DeleteFunc(slices.Clone(all), func(row record) bool { return d.isEmpty(row.text) })
	oneColumn := usualWidthOf(r.sample(0)) == 1
	for _, row := range all {
		if d.isEmpty(row.text) && (oneColumn || len(r.split(row, nil)) > 1) {
			r.empty = append(r.empty, record{line: row.line})
		}
	}
}

// dropComments removes lines that start with #, and Markdown's code fences. A row
// of the table's width whose first cell is like "#", "#12" or "#N/A" stays.
func (r *rawRows) dropComments() {
	isMarked := func(row record) bool { return row.text[0] == '#' || bytes.HasPrefix(row.text, []byte("```")) }
	first := slices.IndexFunc(r.records, func(row record) bool { return !isMarked(row) })
	if first < 0 || !slices.ContainsFunc(r.records, isMarked) {
		return
	}
	width := usualWidthOf(r.sample(first))
	var comments []record
	var cells [][]byte
	r.records = slices.DeleteFunc(r.records, func(row record) bool {
		if !isMarked(row) {
			return false
		}
		bare := record{bytes.TrimLeft(row.text, "# "), row.line}
		if cells = r.split(row, cells[:0]); len(cells) >= width && width > 1 && row.text[0] == '#' && len(row.text)-len(bare.text) == 1 {
			return false
		}
		if comments = append(comments, row); len(comments) == first && row.text[0] == '#' {
			r.lastComment = bare
		}
		return true
	})
	r.comments = comments
}

func linesOf(records []record) []int32 {
	return lists.Map(records, func(r record) int32 { return r.line })
}
