package table

import (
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
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	data := file.String()
	wantTable(t, data, Options{Header: WithHeader}, "x=1.23456789,-2|kind='a',")
	wantTable(t, data, Options{Header: WithHeader, Sheet: "Other"}, "y=7")
	wantTable(t, data, Options{Header: WithHeader, Sheet: "3"}, "y=7")
	wantError(t, data, Options{Sheet: "nope"}, `"cells" "other"`)
	wantError(t, data[:len(data)/2], Options{}, "cut short")
	if row := mustRead(t, data, Options{Header: WithHeader}).SourceRow(1); row != 4 {
		t.Errorf("the last row is row %d, want 4", row)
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
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	wantTable(t, file.String(), Options{}, "x=1.234,-0.05|y=1234,2.5|ok=1,0|day='2024-01-31','2024-02-01 06:00:00'")
	if notes := mustRead(t, file.String(), Options{}).Notes; len(notes) != 3 {
		t.Errorf("want notes on the sheet, the title and the total, got %q", notes)
	}
}
