package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"whichnorm/internal/limits"
	"whichnorm/internal/table/decimal"
)

// A sheet holds the stored values of a worksheet's non-empty rows.
type sheet struct {
	book    *excelize.File
	name    string
	records []record
	cells   map[int32][][]byte // By row number.
	width   int
}

func readSheet(book *excelize.File, name string, room int) (*sheet, error) {
	s := &sheet{book: book, name: name, cells: make(map[int32][][]byte)}
	err := s.eachRow(excelize.Options{RawCellValue: true}, func(line int32, texts []string) bool {
		row := make([][]byte, len(texts))
		for j, text := range texts {
			row[j] = []byte(strings.TrimSpace(text))
		}
		if slices.ContainsFunc(row, isFilled) {
			s.cells[line], s.records, s.width = row, append(s.records, record{line: line}), max(s.width, len(row))
		}
		room -= 32 * max(0, len(texts)-1) // A slice and a number for each cell.
		return room >= 0
	})
	if err == nil && (room < 0 || 8*len(s.records)*s.width > limits.TableFloor+room) {
		err = limits.ErrExpansion
	}
	return s, err
}

func (s *sheet) eachRow(options excelize.Options, visit func(line int32, texts []string) bool) error {
	iterator, err := s.book.Rows(s.name)
	if err != nil {
		return err
	}
	defer iterator.Close()
	for line := int32(1); line <= excelize.TotalRows && iterator.Next(); line++ {
		if texts, err := iterator.Columns(options); err != nil || !visit(line, texts) {
			return err
		}
	}
	return iterator.Error()
}

// each calls change on every cell, and keeps what it returns.
func (s *sheet) each(change func(line int32, j int, cell []byte) []byte) {
	for line, row := range s.cells {
		for j, cell := range row {
			row[j] = change(line, j, cell)
		}
	}
}

func (s *sheet) hasCell(matches func([]byte) bool) bool {
	return slices.ContainsFunc(s.records, func(r record) bool { return slices.ContainsFunc(s.cells[r.line], matches) })
}

// holdsTable tells data from a sheet of notes.
func (s *sheet) holdsTable() bool { return len(s.records) > 1 && s.hasCell(isNumber) }

func (s *sheet) table(options Options) (*Table, error) {
	if len(s.records) == 0 {
		return nil, errNoRows
	}
	if err := s.spellDatesAndTruths(); err != nil {
		return nil, err
	}
	rows := &rawRows{records: s.records, maxCells: len(s.records) * s.width, pointIsUsual: true}
	hasCommas := s.hasCell(func(cell []byte) bool { return bytes.IndexByte(cell, ',') >= 0 && isNumber(cell) })
	rows.mayHoldComma = func(record) bool { return hasCommas }
	if hasCommas || options.Decimal == ',' {
		s.each(s.withoutPoint)
	}
	rows.split = func(r record, buffer [][]byte) [][]byte {
		return append(append(buffer, s.cells[r.line]...), make([][]byte, s.width-len(s.cells[r.line]))...)
	}
	return rows.table(options)
}

// withoutPoint rewrites a stored number 2.5 as 25e-1, which reads the same under
// the decimal comma of the numbers that were typed as text.
func (s *sheet) withoutPoint(line int32, j int, cell []byte) []byte {
	value, ok := decimal.Parse(cell, '.')
	if !ok || bytes.IndexByte(cell, '.') < 0 {
		return cell
	}
	name, _ := excelize.CoordinatesToCellName(j+1, int(line)) // The cell exists.
	if kind, _ := s.book.GetCellType(s.name, name); kind == excelize.CellTypeSharedString || kind == excelize.CellTypeInlineString {
		return cell
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
	whole, fraction, _ := strings.Cut(digits, ".")
	power, _ := strconv.Atoi(exponent)
	return []byte(whole + fraction + "e" + strconv.Itoa(power-len(fraction)))
}

// spellDatesAndTruths finds the columns whose stored numbers stand for dates or
// truth values, by how the first rows are displayed, and spells them as CSV does.
func (s *sheet) spellDatesAndTruths() error {
	numbers, dates, truths := make([]int, s.width), make([]int, s.width), make([]int, s.width)
	last := s.records[min(len(s.records), 50)-1].line
	err := s.eachRow(excelize.Options{}, func(line int32, shown []string) bool {
		for j, cell := range s.cells[line] {
			if _, ok := decimal.Parse(cell, '.'); !ok || j >= len(shown) {
				continue
			}
			if numbers[j]++; shown[j] == "TRUE" || shown[j] == "FALSE" {
				truths[j]++
			} else if showsDate(shown[j]) {
				dates[j]++
			}
		}
		return line < last
	})
	if err != nil {
		return err
	}
	properties, err := s.book.GetWorkbookProps()
	s.each(func(_ int32, j int, cell []byte) []byte {
		if dates[j]+truths[j] == 0 {
			return cell
		}
		value, ok := decimal.Parse(cell, '.')
		if ok && truths[j] == numbers[j] && (value == 0 || value == 1) {
			return strconv.AppendBool(nil, value == 1)
		}
		if date, err := excelize.ExcelDateToTime(value, properties.Date1904 != nil && *properties.Date1904); ok && err == nil && 2*dates[j] > numbers[j] {
			return []byte(formatTime(date))
		}
		return cell
	})
	return err
}

// showsDate knows 2024-01-31, 1/31/24, 31.01.2024 and Jan-24 from 1,234.50 and 3 1/4.
func showsDate(shown string) bool {
	day, _, _ := strings.Cut(shown, " ")
	isDate := func(mark string) bool { return strings.Count(strings.TrimLeft(day, "-"), mark) == 2 }
	if len(day) <= 10 && (isDate("-") || isDate("/") || isDate(".")) && !isNumber([]byte(day)) {
		return true
	}
	return slices.ContainsFunc(strings.Fields("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"), func(month string) bool { return strings.Contains(shown, month) })
}
