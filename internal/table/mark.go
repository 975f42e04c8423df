package table

import (
	"bytes"
	"fmt"
	"slices"
)

// A sighting is the first cell of some kind, for a message to name.
type sighting struct {
	line, column int
	cell         []byte
}

func (s *sighting) see(row record, j int, cell []byte) {
	if s.cell == nil {
		*s = sighting{int(row.line), j + 1, cell}
	}
}

func (s sighting) String() string {
	return fmt.Sprintf("row %d, column %d: %.40q", s.line, s.column, s.cell)
}

// detectMark finds the decimal mark from the cells that are numbers under only
// one of the two. It reads on until it has met such a cell.
func (r *rawRows) detectMark() (byte, error) {
	if r.pointIsUsual && !slices.ContainsFunc(r.records, r.mayHoldComma) {
		return '.', nil
	}
	var point, comma, either sighting
	var cells [][]byte
	seen := 0
	for _, row := range r.records {
		if seen >= sampleCells && (point.cell != nil || comma.cell != nil) {
			break
		}
		if row.text != nil && bytes.IndexByte(row.text, '.') < 0 && !r.mayHoldComma(row) {
			continue
		}
		cells = r.split(row, cells[:0])
		seen += len(cells)
		for j, cell := range cells {
			hasComma := bytes.IndexByte(cell, ',') >= 0
			if !hasComma && bytes.IndexByte(cell, '.') < 0 {
				continue
			}
			_, withPoint := parseNumber(cell, '.')
			switch _, withComma := parseNumber(cell, ','); {
			case withPoint && withComma:
				if hasComma || !r.pointIsUsual {
					either.see(row, j, cell)
				}
			case withPoint:
				point.see(row, j, cell)
			case withComma:
				comma.see(row, j, cell)
			}
		}
	}
	switch {
	case point.cell != nil && comma.cell != nil:
		return 0, fmt.Errorf("%v has a decimal comma, but %v has a point; correct one, or give --decimal . or --decimal ,", comma, point)
	case comma.cell != nil:
		return ',', nil
	case point.cell == nil && either.cell != nil:
		return 0, fmt.Errorf("%v may have decimals or thousands; give the decimal mark with --decimal . or --decimal ,", either)
	}
	return '.', nil
}
