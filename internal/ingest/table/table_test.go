package table

import (
	"math"
	"reflect"
	"runtime/metrics"
	"strings"
	"testing"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/sys/limits"
)

func mustRead(t testing.TB, data string, options Options) *Table {
	t.Helper()
	table, err := Read([]byte(data), options)
	if err != nil {
		t.Fatalf("Read(%.200q): %v", data, err)
	}
	return table
}

func allTexts(table *Table) [][]string {
	columns := indices.Below[int](len(table.Columns))
	return table.Texts(columns...)
}

// show writes a table as "name=cell,cell|name=...", with quotes round words.
func show(table *Table) string {
	var columns []string
	for j, texts := range allTexts(table) {
		cells := make([]string, len(texts))
		for i, text := range texts {
			if cells[i] = FormatNumber(table.Numbers.At(i, j)); text != "" && (cells[i] == "" || table.Columns[j].Kind == Text) {
				cells[i] = "'" + text + "'"
			}
		}
		columns = append(columns, table.Columns[j].Name+"="+strings.Join(cells, ","))
	}
	if table.RowNames != nil {
		columns = append(columns, "rows "+strings.Join(table.RowNames, ","))
	}
	return strings.Join(columns, "|")
}

func wantTable(t *testing.T, data string, options Options, want string) {
	t.Helper()
	if got := show(mustRead(t, data, options)); got != want {
		t.Errorf("Read(%.200q)\n got %s\nwant %s", data, got, want)
	}
}

func wantError(t *testing.T, data string, options Options, want string) {
	t.Helper()
	if _, err := Read([]byte(data), options); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("Read(%.80q) gives the error %v, want %q", data, err, want)
	}
}

func allocatedBy(work func()) uint64 {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(allocated)
	before := allocated[0].Value.Uint64()
	work()
	metrics.Read(allocated)
	return allocated[0].Value.Uint64() - before
}

// checkAnyInput holds what every fuzz target asks: an error, or a table whose
// parts agree, and either within bounded memory.
func checkAnyInput(t *testing.T, data []byte, options Options) {
	var table *Table
	var err error
	if used := allocatedBy(func() { table, err = Read(data, options) }); used > 4*uint64(limits.Tabulated(len(data))) {
		t.Fatalf("%d bytes of input allocate %d", len(data), used)
	}
	if err != nil {
		return
	}
	if table.Rows() == 0 || table.Numbers.Cols != len(table.Columns) || table.RowNames != nil && len(table.RowNames) != table.Rows() {
		t.Fatalf("the table's shape is inconsistent: %+v", table)
	}
	for j, texts := range allTexts(table) {
		empty := 0
		for i, text := range texts {
			if value := table.Numbers.At(i, j); math.IsInf(value, 0) || text == "" && !math.IsNaN(value) {
				t.Fatalf("row %d, column %d is spelt %q but holds %v", i, j, text, value)
			} else if text == "" {
				empty++
			}
		}
		if column := table.Columns[j]; len(texts) != table.Rows() || empty < column.Missing {
			t.Fatalf("column %+v has the cells %q", column, texts)
		}
	}
}

func TestColumnsAreDescribed(t *testing.T) {
	table := mustRead(t, "id,x,kind,gap\n007,1,a,NA\n\n1234567890123456789,oops,b,2\n9,3,1,?\n", csvWithHeader)
	want := []Column{
		{Name: "id"},
		{Name: "x", Kind: MostlyNumeric, Stray: Cell{1, "oops"}},
		{Name: "kind", Kind: Text, Stray: Cell{0, "a"}},
		{Name: "gap", Missing: 2},
	}
	if !reflect.DeepEqual(table.Columns, want) {
		t.Errorf("got the columns %+v", table.Columns)
	}
	if got := table.Texts(3, 0); !reflect.DeepEqual(got, [][]string{{"", "2", ""}, {"007", "1234567890123456789", "9"}}) {
		t.Errorf("got the texts %q", got)
	}
	if row := table.SourceRow(1); row != 4 {
		t.Errorf("the stray word is in row %d, want 4", row)
	}
}
