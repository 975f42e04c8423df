package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/sys/sharedtest"
	"whichnorm/pipeline/task"
	"whichnorm/pipeline/task/tasktest"
)

func TestRealFilesAreReadAsDescribed(t *testing.T) {
	folder := filepath.Join(sharedtest.Path(t), "files")
	file := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	ids := map[string][]int{"horse-colic.data": {3}, "breast-cancer.csv": {1}, "crabs.csv": {4}}
	for _, line := range strings.Split(strings.TrimSpace(string(file("files.tsv"))), "\n")[1:] {
		fields := strings.Split(line, "\t")
		t.Run(fields[0], func(t *testing.T) {
			options, want := intake.Options{Label: fields[2]}, fields[3:8]
			if want[4] == "" {
				options.Need, want[4] = intake.LabelOptional, "0"
			}
			result := tasktest.Run(t, Spec{File{Bytes: task.Literal(file(fields[0]))}, options})
			row := tasktest.Rows[tableRow](result)[0]
			if got := strings.Fields(fmt.Sprint(row.Rows, row.Numeric, row.Text, row.Missing, row.Classes)); !slices.Equal(got, want) {
				t.Errorf("rows, numeric and text columns, missing cells and classes are %v, want %v", got, want)
			}
			var found []int
			for _, column := range tasktest.Output(t, result, Description).Columns {
				if column.Role == intake.ID || column.Role == intake.RowNumber {
					found = append(found, column.Number)
				}
			}
			if !slices.Equal(found, ids[fields[0]]) {
				t.Errorf("the IDs are columns %v, want %v", found, ids[fields[0]])
			}
		})
	}
}

func TestSparseNewRowsMayEndEarly(t *testing.T) {
	first := tasktest.Run(t, Spec{File: File{Bytes: task.Literal([]byte("1 1:2 3:4\n-1 2:5\n"))}})
	second := tasktest.Run(t, Like{File{Bytes: task.Literal([]byte("-1 1:7\n"))}, Encoding.Of(first), Unfilled.Of(first)})
	if got := tasktest.Output(t, second, Features).Data; !slices.Equal(got, []float64{7, 0, 0}) {
		t.Errorf("the new row is %v", got)
	}
}
