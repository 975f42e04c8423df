package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// rawRows are the non-empty rows of a text or a sheet, before their layout is known.
type rawRows struct {
	records  []record
	split    func(r record, buffer [][]byte) [][]byte
	maxCells int // The most that the source can hold.

	mayHoldComma func(r record) bool // Within a cell.
	pointIsUsual bool                // Files of this kind seldom put a point between thousands.

	comments    []record
	lastComment record // The one just above the rows, where numpy.savetxt puts the header.
	notes       []string
}

// table finds the header and the rows of data, and parses them.
func (r *rawRows) table(options Options) (*Table, error) {
	if len(r.records) == 0 {
		return nil, errNoRows
	}
	sample := r.sample(0)
	p := newProfile(sample)
	header, err := r.takeHeader(p, options.Header)
	if err != nil {
		return nil, err
	}
	if len(r.comments) > 0 {
		r.notef("skipped %s, from row %d", plural(len(r.comments), "comment line"), r.comments[0].line)
	}
	r.dropFooter(p.width)
	if len(r.records) == 0 {
		return nil, errNoRows
	}
	names := header.names()
	unnamedFirst := names != nil && len(names) == p.width-1 && p.used == p.width // As R's write.table saves row names.
	if unnamedFirst {
		names = slices.Insert(names, 0, "")
	}
	g := r.grid(max(p.width, len(names)), max(p.used, len(names)))
	if g.mark = options.Decimal; g.mark == 0 {
		if g.mark, err = r.detectMark(); err != nil {
			return nil, err
		}
	}
	t, err := g.table(names)
	if err != nil {
		return nil, err
	}
	t.Notes = r.notes
	r.dropMargins(t, names)
	if unnamedFirst && t.RowNames == nil || names != nil && header.width < p.used-1 {
		return nil, fmt.Errorf("row %d: the header has %s, but the rows have %d cells; name every column, or give --sep or --decimal",
			header.line, plural(header.width, "name"), p.used)
	}
	t.readSpeltNumbers(g.mark)
	return t, nil
}

// sample splits the first rows from the given one on: fewer, where they are wide.
func (r *rawRows) sample(from int) (rows [][][]byte) {
	for i, cells := from, 0; i < len(r.records) && len(rows) < sampleRows && (len(rows) < 10 || cells < sampleCells) && cells < 1<<21; i++ {
		rows = append(rows, r.split(r.records[i], nil))
		cells += len(rows[len(rows)-1])
	}
	return rows
}

func usualWidthOf(rows [][][]byte) int {
	widths := make([]int, len(rows))
	for i, row := range rows {
		widths[i] = len(row)
	}
	return usualWidth(widths)
}

// grid gives every row the same width. Rows may differ in their empty cells after
// the needed ones, as a separator at the end of some lines leaves them.
func (r *rawRows) grid(width, needed int) grid {
	records, split := r.records, r.split
	return grid{lines: linesOf(records), width: width, maxCells: r.maxCells, cells: func(i int, buffer [][]byte) ([][]byte, error) {
		cells := split(records[i], buffer)
		if len(cells) < needed || len(cells) > width && slices.ContainsFunc(cells[width:], isFilled) {
			return nil, fmt.Errorf("it has %s where the table has %d; correct the row, or give --sep", plural(len(cells), "cell"), needed)
		}
		for len(cells) < width {
			cells = append(cells, nil)
		}
		return cells[:width], nil
	}}
}

const summaries = "total|totals|grand total|sum|summe|gesamt|overall|mean|average|avg|median|std|sd|mean rank|average rank|avg rank|avg. rank"

// dropFooter removes totals and remarks from the end of the rows.
func (r *rawRows) dropFooter(width int) {
	var notes []string
	for len(r.records) > 1 && len(notes) < 10 {
		last := r.records[len(r.records)-1]
		cells := r.split(last, nil)
		j := slices.IndexFunc(cells, isFilled)
		if j < 0 {
			break
		}
		isSummary := width > 1 && isOneOf(strings.TrimRight(string(cells[j]), ":."), summaries)
		isRemark := count(cells, isFilled) == 1 && (width > 2 || len(cells) < width) && bytes.Count(cells[j], []byte(" ")) > 0 && !slices.ContainsFunc(bytes.Fields(cells[j])[:1], isNumber)
		if !isSummary && !isRemark || r.recurs(j, cells[j]) {
			break
		}
		notes = append(notes, fmt.Sprintf("skipped row %d (%.40q) as a total or remark below the table", last.line, cells[j]))
		r.records = r.records[:len(r.records)-1]
	}
	slices.Reverse(notes)
	r.notes = append(r.notes, notes...)
}

// recurs says whether a row above the last has the word in column j, which makes
// "average" a class rather than a summary.
func (r *rawRows) recurs(j int, word []byte) bool {
	var cells [][]byte
	return slices.ContainsFunc(r.records[:len(r.records)-1], func(row record) bool {
		cells = r.split(row, cells[:0])
		return j < len(cells) && bytes.EqualFold(cells[j], word)
	})
}

func (r *rawRows) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
