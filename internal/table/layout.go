package table

import (
	"fmt"
	"slices"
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
	unnamedFirst := names != nil && header.width == p.width-1 && p.used == p.width // As R's write.table saves row names.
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
	captioned := r.caption(t.Rows()-1) != nil
	if captioned {
		t.readSpeltNumbers(r.sample(0), g.mark) // So that a mean of percentages can be checked.
	}
	if r.dropSummaries(t) || captioned {
		g.lines = g.lines[:len(r.records)]
		if t, err = g.table(names); err != nil {
			return nil, err
		}
	}
	t.Notes = r.notes
	r.dropMargins(t, names)
	if unnamedFirst && t.RowNames == nil || names != nil && header.width < p.used-1 {
		return nil, fmt.Errorf("row %d: the header has %s, but the rows have %d cells; name every column, or give --sep or --decimal",
			header.line, plural(header.width, "name"), p.used)
	}
	t.readSpeltNumbers(r.sample(0), g.mark)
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

func (r *rawRows) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
