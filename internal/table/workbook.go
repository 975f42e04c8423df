package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"whichnorm/internal/limits"
	"whichnorm/internal/unpack"
)

// readWorkbook reads one sheet of an xlsx file: the chosen one, or the first that
// has cells. Numbers are the stored values, not the rounded ones on display.
func readWorkbook(data []byte, options Options) (*Table, error) {
	if _, err := unpack.OpenZip(data); err != nil {
		return nil, err
	}
	room := int64(limits.Expanded(len(data))) // With equal limits, excelize uses no temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipSizeLimit: room, UnzipXMLSizeLimit: room})
	if err != nil || len(book.GetSheetList()) == 0 {
		return nil, errors.New("the file is a zip archive but not a readable xlsx workbook; unpack it, or save the sheet as CSV")
	}
	defer book.Close()
	sheets := book.GetSheetList()
	if options.Sheet != "" {
		chosen, err := choose(sheets, options.Sheet)
		if err != nil {
			return nil, err
		}
		sheets = sheets[chosen : chosen+1]
	}
	for _, sheet := range sheets {
		rows, err := sheetRows(book, sheet, int(room))
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", sheet, err)
		}
		if len(rows.records) > 0 {
			return rows.table(options)
		}
	}
	return nil, errNoRows
}

func sheetRows(book *excelize.File, sheet string, room int) (rawRows, error) {
	iterator, err := book.Rows(sheet)
	if err != nil {
		return rawRows{}, err
	}
	defer iterator.Close()
	rows := rawRows{pointIsUsual: true}
	cells := make(map[int32][][]byte)
	width := 0
	for line := int32(1); line <= excelize.TotalRows && iterator.Next(); line++ {
		texts, err := iterator.Columns()
		if err != nil {
			return rawRows{}, err
		}
		row := make([][]byte, len(texts))
		for j, text := range texts {
			row[j] = []byte(strings.TrimSpace(text))
		}
		if slices.ContainsFunc(row, func(cell []byte) bool { return len(cell) > 0 }) {
			cells[line], rows.records, width = row, append(rows.records, record{line: line}), max(width, len(row))
		}
		if rows.maxCells = len(cells) * width; 32*rows.maxCells > room { // A slice and a number for each cell.
			return rawRows{}, limits.ErrExpansion
		}
	}
	rows.split = func(r record, buffer [][]byte) [][]byte {
		return append(append(buffer, cells[r.line]...), make([][]byte, width-len(cells[r.line]))...)
	}
	return rows, iterator.Error()
}

// choose finds a sheet or an object by its name, or else by its number from 1.
func choose(names []string, wanted string) (int, error) {
	if i := slices.Index(names, wanted); i >= 0 {
		return i, nil
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); i >= 0 {
		return i, nil
	}
	if n, err := strconv.Atoi(wanted); err == nil && n >= 1 && n <= len(names) {
		return n - 1, nil
	}
	return 0, fmt.Errorf("the file has no %q; give --sheet one of %q", wanted, names)
}
