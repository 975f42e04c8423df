package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// rawRows are the non-empty rows of a text or a sheet, before their layout is known.
type rawRows struct {
	records  []record
	split    func(r record, buffer [][]byte) [][]byte
	maxCells int // The most that the source can hold.

	mayHoldComma func(r record) bool // Within a cell.
	pointIsUsual bool                // Files of this kind seldom put a point between thousands.

	// fillMerged, if set, copies each merged cell over its range. That waits for the
	// layout, as a title across the table would pass for its header.
	fillMerged func() error

	empty       []record // The rows without a filled cell that are to keep their places.
	comments    []record
	lastComment record // The one just above the rows, where numpy.savetxt puts the header.
	notes       []string
}

// table finds the header and the rows of data, and parses them.
func (r *rawRows) table(options Options) (*Table, error) {
	if len(r.records) == 0 {
		return nil, errNoRows
	}
	if options.Scores {
		r.cutDeviations()
		r.dropStandings()
	}
	sample := r.sample(0)
	for _, row := range sample {
		for j, cell := range row {
			if slices.Contains(options.Missing, string(cell)) {
				row[j] = []byte("?")
			}
		}
	}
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
	if r.fillMerged != nil {
		if err := r.fillMerged(); err != nil {
			return nil, err
		}
		header.cells = r.split(record{line: header.line}, nil)
	}
	names := header.names()
	unnamedFirst := names != nil && header.width == p.width-1 && p.used == p.width // As R's write.table saves row names.
	if unnamedFirst {
		names = slices.Insert(names, 0, "")
	}
	mark := options.Decimal
	if mark == 0 {
		if mark, err = r.detectMark(); err != nil {
			return nil, err
		}
	}
	parse := func() (*Table, error) {
		g := r.grid(max(p.width, len(names)), max(p.used, len(names)))
		g.mark, g.isMissing = mark, options.isMissing
		t, err := g.table(names)
		if err == nil {
			t.markMissing(options.Missing)
		}
		return t, err
	}
	t, err := parse()
	if err != nil {
		return nil, err
	}
	captioned := r.caption(t.Rows()-1) != nil
	if captioned {
		t.readSpeltNumbers(r.sample(0), mark) // So that a mean of percentages can be checked.
	}
	shortened := r.dropSummaries(t)
	if r.restoreEmptyRows(header.line) || shortened || captioned {
		if t, err = parse(); err != nil {
			return nil, err
		}
	}
	if t.Notes = r.notes; !options.AsWritten {
		t.markTimes(r.split(r.records[len(r.records)/2], nil))
	}
	r.dropMargins(t, names)
	if unnamedFirst && t.RowNames == nil || names != nil && header.width < p.used-1 {
		return nil, fmt.Errorf("row %d: the header has %s, but the rows have %d cells; name every column, or give %w or %w",
			header.line, plural(header.width, "name"), p.used, option.Sep, option.Decimal)
	}
	t.readSpeltNumbers(r.sample(0), mark)
	return t, nil
}

// restoreEmptyRows puts back those between the header and the last row, and says
// whether there were any. Without a header, they count from the first row.
func (r *rawRows) restoreEmptyRows(header int32) bool {
	first, last := cmp.Or(header, r.records[0].line), r.records[len(r.records)-1].line
	within := slices.DeleteFunc(r.empty, func(row record) bool { return row.line < first || row.line > last })
	if len(within) == 0 {
		return false
	}
	r.records = slices.Concat(r.records, within)
	slices.SortFunc(r.records, func(a, b record) int { return cmp.Compare(a.line, b.line) })
	return true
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
	return usualWidth(lists.Map(rows, func(row [][]byte) int { return len(row) }))
}

// grid gives every row the same width. Rows may differ in their empty cells after
// the needed ones, as a separator at the end of some lines leaves them.
func (r *rawRows) grid(width, needed int) grid {
	records, split := r.records, r.split
	return grid{lines: linesOf(records), width: width, maxCells: r.maxCells, cells: func(i int, buffer [][]byte) ([][]byte, error) {
		cells := split(records[i], buffer)
		if len(cells) < needed && records[i].text != nil || len(cells) > width && slices.ContainsFunc(cells[width:], isFilled) {
			return nil, fmt.Errorf("it has %s where the table has %d; correct the row, or give %w", plural(len(cells), "cell"), needed, option.Sep)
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
	return strconv.Itoa(n) + " " + english.PluralWord(n, noun, "")
}
