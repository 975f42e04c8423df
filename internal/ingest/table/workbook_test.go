package table

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile() // Its first sheet stays empty.
	book.NewSheet("cells")
	book.SetSheetRow("cells", "A1", &[]string{"x", "kind"})
	book.SetSheetRow("cells", "A2", &[]any{1.23456789, "a"})
	book.SetCellValue("cells", "A4", -2)
	twoDecimals, _ := book.NewStyle(&excelize.Style{NumFmt: 2})
	book.SetCellStyle("cells", "A2", "A2", twoDecimals)
	book.NewSheet("other")
	book.SetSheetCol("other", "A1", &[]any{"y", 7})
	data := saved(t, book)
	wantTable(t, data, Options{Header: WithHeader}, "x=1.23456789,-2|kind='a',")
	wantTable(t, data, Options{Header: WithHeader, Sheet: "Other"}, "y=7")
	wantTable(t, data, Options{Header: WithHeader, Sheet: "3"}, "y=7")
	wantError(t, data, Options{Sheet: "nope"}, `"cells" "other"`)
	wantError(t, data[:len(data)/2], Options{}, "cut short")
	if row := mustRead(t, data, Options{Header: WithHeader}).SourceRow(1); row != 4 {
		t.Errorf("the last row is row %d, want 4", row)
	}
}

func saved(t *testing.T, book *excelize.File) string {
	t.Helper()
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestMergedAndHiddenCells(t *testing.T) {
	book := excelize.NewFile()
	book.SetSheetCol("Sheet1", "A1", &[]any{"old", 1, 2})
	index, _ := book.NewSheet("new")
	book.SetActiveSheet(index)
	book.SetSheetVisible("Sheet1", false)
	for i, row := range [][]any{{"Doses"}, {"kind", "x", "y"}, {"u", 850, 1}, {nil, 1.234, 2}, {"v", 120}, {}, {"w", 2.345, 4}, {nil, 3.456, 5}} {
		book.SetSheetRow("new", "A"+strconv.Itoa(i+1), &row)
	}
	for _, r := range [][2]string{{"A1", "C1"}, {"A3", "A4"}, {"B5", "C5"}, {"A7", "A8"}} {
		book.MergeCell("new", r[0], r[1])
	}
	book.SetRowVisible("new", 4, false)
	book.SetColVisible("new", "C", false)
	data := saved(t, book)
	wantTable(t, data, Options{}, "kind='u','u','v','w','w'|x=850,1.234,120,2.345,3.456|y=1,2,120,4,5")
	wantTable(t, data, Options{KeepEmptyRows: true}, "kind='u','u','v',,'w','w'|x=850,1.234,120,,2.345,3.456|y=1,2,120,,4,5")
	wantTable(t, data, Options{Sheet: "1"}, "old=1,2")
	if notes := strings.Join(mustRead(t, data, Options{}).Notes, "\n"); !strings.Contains(notes, "1 hidden row too, from row 4") || !strings.Contains(notes, "hidden column 3") {
		t.Errorf("got the notes %s", notes)
	}
}

func TestCellFormatsDeclareTimes(t *testing.T) {
	for code, want := range map[string]TimeKind{
		"yyyy-mm": Moment, `[$-40C]d\ mmmm\ yyyy;@`: Moment, "DDDD": Moment, "h:mm AM/PM": Moment, "yyyy-mm-dd hh:mm:ss.000": Moment,
		"[h]:mm": Duration, "mm:ss.0": Duration, "General": NoTime, `0.0 "days"`: NoTime, `[Red]0.0\m`: NoTime, `General" ms"`: NoTime,
	} {
		book := excelize.NewFile()
		book.SetSheetCol("Sheet1", "A1", &[]any{"when", 45000, 45000.5})
		book.SetSheetCol("Sheet1", "B1", &[]any{"x", 1, 2})
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		book.SetCellStyle("Sheet1", "A2", "A3", style)
		if c := mustRead(t, saved(t, book), Options{}).Columns[0]; c.Time != want || want != NoTime && c.Seconds[1]-c.Seconds[0] != secondsPerDay/2 {
			t.Errorf("%s gives %+v", code, c)
		}
	}
}

func TestWorkbookAsPeopleFillIt(t *testing.T) {
	book := excelize.NewFile()
	book.SetSheetCol("Sheet1", "A1", &[]string{"About this file", "Collected in May"})
	book.NewSheet("cells")
	book.SetCellValue("cells", "B2", "Field report")
	book.SetSheetRow("cells", "B4", &[]string{"x", "y", "ok", "day"})
	book.SetSheetRow("cells", "B5", &[]any{1.234, "1.234", true, time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC)})
	book.SetSheetRow("cells", "B6", &[]any{-0.05, "2,5", false, time.Date(2024, 2, 1, 6, 0, 0, 0, time.UTC)})
	book.SetSheetRow("cells", "B7", &[]any{"Total", 1236.5})
	data := saved(t, book)
	wantTable(t, data, Options{}, "x=1.234,-0.05|y=1234,2.5|ok=1,0|day='2024-01-31','2024-02-01 06:00:00'")
	if notes := mustRead(t, data, Options{}).Notes; len(notes) != 3 {
		t.Errorf("want notes on the sheet, the title and the total, got %q", notes)
	}
}
