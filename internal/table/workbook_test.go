package table

import (
	"testing"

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
