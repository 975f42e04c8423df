package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/option"
)

// readWorkbook reads one sheet of an xlsx file: the chosen one, or the first visible
// one that has a table. Numbers are the stored values, not the rounded ones on display.
func readWorkbook(data []byte, options Options) (*Table, error) {
	room := int64(limits.Expanded(len(data))) // With equal limits, excelize uses no temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: room, UnzipXMLSizeLimit: room})
	if err != nil || len(book.GetSheetList()) == 0 {
		return nil, errors.New("the file is not a readable xlsx workbook; save the sheet as xlsx or CSV")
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
	candidates := slices.DeleteFunc(slices.Clone(sheets), func(name string) bool {
		visible, _ := book.GetSheetVisible(name)
		return !visible
	})
	if len(candidates) == 0 {
		candidates = sheets
	}
	var first *sheet
	for _, name := range candidates {
		s, err := readSheet(book, name, int(room))
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		if s.holdsTable() || first == nil || len(first.records) == 0 {
			first = s
		}
		if s.holdsTable() {
			break
		}
	}
	t, err := first.table(options)
	if len(sheets) > 1 && err != nil {
		return nil, fmt.Errorf("sheet %q: %w", first.name, err)
	} else if len(sheets) > 1 {
		t.Notes = slices.Insert(t.Notes, 0, fmt.Sprintf("read the sheet %q; %s picks another of the %d", first.name, option.Sheet, len(sheets)))
	}
	return t, err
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
	return 0, fmt.Errorf("the file has no %q; give %w one of %q", wanted, option.Sheet, names)
}
