package table

import (
	"bytes"
	"fmt"
	"slices"

	"whichnorm/internal/sys/option"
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
		return '.', r.checkPointsAreDecimal()
	}
	var point, comma, either sighting
	var unitPoint, unitComma sighting // These count only where no plain number tells: "1.6 TDI" may be a name.
	var cells [][]byte
	seen := 0
	for _, row := range r.records {
		if seen >= sampleCells && (point.cell != nil || comma.cell != nil || unitPoint.cell != nil || unitComma.cell != nil) {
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
			amount, unit := cell, ""
			if !isNumber(cell) {
				text, itsUnit := cutUnit(string(cell))
				amount, unit = []byte(text), itsUnit
			}
			_, withPoint := parseNumber(amount, '.')
			switch _, withComma := parseNumber(amount, ','); {
			case withPoint && withComma && hasComma && (unit == "$" || unit == "£"):
				// Such prices have no three decimals, and the point is the default.
			case withPoint && withComma:
				if hasComma || !r.pointIsUsual {
					either.see(row, j, cell)
				}
			case withPoint && unit != "":
				unitPoint.see(row, j, cell)
			case withComma && unit != "":
				unitComma.see(row, j, cell)
			case withPoint:
				point.see(row, j, cell)
			case withComma:
				comma.see(row, j, cell)
			}
		}
	}
	if point.cell == nil && comma.cell == nil {
		point, comma = unitPoint, unitComma
	}
	switch {
	case point.cell != nil && comma.cell != nil:
		return 0, fmt.Errorf("%v has a decimal comma, but %v has a point; correct one, or give %s or %s", comma, point, option.Decimal.With("."), option.Decimal.With(","))
	case comma.cell != nil:
		return ',', nil
	case point.cell == nil && either.cell != nil:
		return 0, either.ambiguous()
	}
	return '.', nil
}

func (s sighting) ambiguous() error {
	return fmt.Errorf("%v may have decimals or thousands; give the decimal mark with %s or %s", s, option.Decimal.With("."), option.Decimal.With(","))
}

// checkPointsAreDecimal refuses a column such as 850, 1.200, 2.475 where no cell of
// the first rows has a point that must be decimal.
func (r *rawRows) checkPointsAreDecimal() error {
	type evidence struct {
		first             sighting
		grouped, hundreds int
	}
	var columns []evidence
	for i, row := range r.sample(0) {
		columns = append(columns, make([]evidence, max(0, len(row)-len(columns)))...)
		for j, cell := range row {
			value, ok := parseNumber(cell, ',')
			switch hasPoint := bytes.IndexByte(cell, '.') >= 0; {
			case hasPoint && ok:
				columns[j].first.see(r.records[i], j, cell)
				columns[j].grouped++
			case hasPoint && isNumber(cell):
				return nil
			case ok && value >= 100 && value < 1000:
				columns[j].hundreds++
			}
		}
	}
	for _, column := range columns {
		if column.grouped >= 3 && column.hundreds >= 2 {
			return column.first.ambiguous()
		}
	}
	return nil
}
