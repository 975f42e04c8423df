package table

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"whichnorm/internal/ingest/table/decimal"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// A sheet holds the stored values of a worksheet's non-empty rows.
type sheet struct {
	book     *excelize.File
	name     string
	records  []record
	cells    map[int32][][]byte // By row number.
	width    int
	maxCells int
}

func readSheet(book *excelize.File, name string, room int) (*sheet, error) {
	s := &sheet{book: book, name: name, cells: make(map[int32][][]byte)}
	err := s.eachRow(func(line int32, texts []string) bool {
		row := lists.Map(texts, func(text string) []byte { return []byte(strings.TrimSpace(text)) })
		if slices.ContainsFunc(row, isFilled) {
			s.cells[line], s.records, s.width = row, append(s.records, record{line: line}), max(s.width, len(row))
		}
		room -= 32 * max(0, len(texts)-1) // A slice and a number for each cell.
		return room >= 0
	})
	if s.maxCells = (limits.TableFloor + room) / 8; err == nil && (room < 0 || len(s.records)*s.width > s.maxCells) {
		err = limits.ErrExpansion
	}
	return s, err
}

func (s *sheet) eachRow(visit func(line int32, texts []string) bool) error {
	iterator, err := s.book.Rows(s.name)
	if err != nil {
		return err
	}
	defer iterator.Close()
	for line := int32(1); line <= excelize.TotalRows && iterator.Next(); line++ {
		if texts, err := iterator.Columns(excelize.Options{RawCellValue: true}); err != nil || !visit(line, texts) {
			return err
		}
	}
	return iterator.Error()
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
	m, err := s.readMarkup()
	if err != nil {
		return nil, err
	}
	rows := &rawRows{records: s.records, maxCells: s.maxCells, pointIsUsual: true, notes: m.notesOnHidden(s.width)}
	rows.split = func(r record, buffer [][]byte) [][]byte {
		return append(append(buffer, s.cells[r.line]...), make([][]byte, s.width-len(s.cells[r.line]))...)
	}
	rows.fillMerged = func() error { return s.fillMerged(m.merged) }
	for line := int32(1); options.KeepEmptyRows && line < s.records[len(s.records)-1].line; line++ {
		if s.cells[line] == nil {
			rows.empty = append(rows.empty, record{line: line})
		}
	}
	// Only a number that was typed as text can leave the decimal mark in doubt.
	hasCommas, inDoubt := false, options.Decimal == ','
	s.each(m, func(_ int, kind cellType, cell *[]byte) {
		if kind == textCell && bytes.ContainsAny(*cell, ",.") {
			_, withComma := parseNumber(*cell, ',')
			hasCommas = hasCommas || bytes.IndexByte(*cell, ',') >= 0 && isNumber(*cell)
			inDoubt = inDoubt || hasCommas || withComma
		}
	})
	if rows.mayHoldComma = func(record) bool { return hasCommas }; !inDoubt {
		options.Decimal = '.'
	}
	durations, err := s.spellStored(m, inDoubt)
	if err != nil {
		return nil, err
	}
	t, err := rows.table(options)
	if err != nil {
		return nil, err
	}
	for j := range t.Columns {
		if durations[t.SourceColumn(j)-1] {
			t.markDuration(j, secondsPerDay)
		}
	}
	return t, nil
}

func (s *sheet) each(m markup, visit func(j int, kind cellType, cell *[]byte)) {
	for line, types := range m.types {
		row := s.cells[line]
		for j, kind := range types {
			visit(j, kind, &row[j])
		}
	}
}

// spellStored spells dates and truth values as a CSV does, and if asked, numbers
// without a point. It returns which columns have durations.
func (s *sheet) spellStored(m markup, avoidPoints bool) (durations []bool, err error) {
	properties, err := s.book.GetWorkbookProps()
	from1904 := properties.Date1904 != nil && *properties.Date1904
	durations = make([]bool, s.width)
	s.each(m, func(j int, kind cellType, cell *[]byte) {
		if kind == textCell || kind == numberCell && !avoidPoints {
			return
		}
		value, ok := decimal.Parse(*cell, '.')
		durations[j] = durations[j] || ok && kind == durationCell
		switch {
		case !ok:
		case kind == truthCell:
			*cell = strconv.AppendBool(nil, value != 0)
		case kind == dateCell && value >= 0 && value < 1:
			*cell = []byte(formatClock(time.Duration(value * secondsPerDay * 1e9).Round(time.Millisecond)))
		case kind == dateCell:
			if date, err := excelize.ExcelDateToTime(value, from1904); err == nil {
				*cell = []byte(formatTime(date))
			}
		case avoidPoints && bytes.IndexByte(*cell, '.') >= 0:
			*cell = withoutPoint(value)
		}
	})
	return durations, err
}

// withoutPoint spells 2.5 as 25e-1, which reads the same under either decimal mark.
func withoutPoint(value float64) []byte {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
	whole, fraction, _ := strings.Cut(digits, ".")
	power, _ := strconv.Atoi(exponent)
	return []byte(whole + fraction + "e" + strconv.Itoa(power-len(fraction)))
}

// fillMerged gives each range's value, which is stored in its first cell, to the others.
func (s *sheet) fillMerged(ranges []cellRange) error {
	room := s.maxCells // Ranges that overlap could otherwise take any time.
	for _, r := range ranges {
		first, right := s.cells[int32(r.top)], min(r.right, s.width)
		if r.left > min(len(first), right) {
			continue
		}
		if room -= max(0, r.bottom-r.top+1) * (right - r.left + 1); room < 0 {
			return limits.ErrExpansion
		}
		for line := int32(r.top); line <= int32(r.bottom); line++ {
			if row := s.cells[line]; row != nil {
				row = append(row, make([][]byte, max(0, right-len(row)))...)
				for j := r.left - 1; j < right; j++ {
					row[j] = first[r.left-1]
				}
				s.cells[line] = row
			}
		}
	}
	return nil
}

func (m markup) notesOnHidden(width int) (notes []string) {
	if len(m.hiddenRows) > 0 {
		notes = append(notes, fmt.Sprintf("read %s too, from row %d; delete any that are not data", plural(len(m.hiddenRows), "hidden row"), m.hiddenRows[0]))
	}
	for _, r := range m.hiddenColumns {
		if right := min(r.right, width); r.left == right {
			notes = append(notes, fmt.Sprintf("read the hidden column %d too; %s leaves it out", r.left, option.Drop))
		} else if r.left < right {
			notes = append(notes, fmt.Sprintf("read the hidden columns %d to %d too; %s leaves them out", r.left, right, option.Drop))
		}
	}
	return notes
}
