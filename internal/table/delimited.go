package table

import (
	"cmp"
	"fmt"
)

func readDelimited(text []byte, options Options) (*Table, error) {
	d := dialect{separator: cmp.Or(options.Separator, ',')}
	records, err := d.records(text)
	if err != nil {
		return nil, err
	}
	rows := rawRows{maxCells: len(text) + 1, lines: linesOf(records), split: func(i int, buffer [][]byte) [][]byte {
		return d.split(records[i].text, buffer)
	}}
	return rows.table(options)
}

func linesOf(records []record) []int32 {
	lines := make([]int32, len(records))
	for i, r := range records {
		lines[i] = r.line
	}
	return lines
}

// rawRows are the non-empty rows of a text or a sheet, before their layout is known.
type rawRows struct {
	lines    []int32
	maxCells int // The most that the source can hold.
	split    func(i int, buffer [][]byte) [][]byte
}

func (r rawRows) table(options Options) (*Table, error) {
	if len(r.lines) == 0 {
		return nil, errNoRows
	}
	first := r.split(0, nil)
	var names []string
	top := 0
	if options.Header == WithHeader {
		top = 1
		for _, cell := range first {
			names = append(names, string(cell))
		}
	}
	g := grid{lines: r.lines[top:], width: len(first), mark: cmp.Or(options.Decimal, '.'), maxCells: r.maxCells}
	g.cells = func(i int, buffer [][]byte) ([][]byte, error) {
		cells := r.split(top+i, buffer)
		if len(cells) != len(first) {
			return nil, fmt.Errorf("it has %d cells where row %d has %d; correct the row", len(cells), r.lines[0], len(first))
		}
		return cells, nil
	}
	return g.table(names)
}
