package table

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/sys/sharedtest"
)

func TestRealFiles(t *testing.T) {
	checkListedFiles(t, "files")
	checkListedFiles(t, "files/more")
}

func checkListedFiles(t *testing.T, folder string) {
	read := func(name string) string {
		data, err := os.ReadFile(sharedtest.Path(t, folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	for _, line := range strings.Split(strings.TrimSpace(read("files.tsv")), "\n")[1:] {
		fields := strings.Split(line, "\t")
		table := mustRead(t, read(fields[0]), Options{})
		label := table.Label - 1
		if label < 0 {
			label = slices.IndexFunc(table.Columns, func(c Column) bool { return c.Name == fields[2] })
		}
		if label < 0 && fields[2] != "" {
			t.Fatalf("%s has no column %s", fields[0], fields[2])
		}
		var numeric, text, missing int
		classes := ""
		for j, column := range table.Columns {
			if j == label {
				classes = fmt.Sprint(countDistinct(table.Texts(j)[0]))
			} else if missing += column.Missing; column.Kind == Text {
				text++
			} else if column.Kind == Numeric {
				numeric++
			}
		}
		if table.ClassInRowNames {
			classes = cmp.Or(classes, fmt.Sprint(countDistinct(ClassesOfNames(table.RowNames))))
		}
		if got, want := fmt.Sprintf("%d %d %d %d %s", table.Rows(), numeric, text, missing, classes), strings.Join(fields[3:8], " "); got != want {
			t.Errorf("%s has the rows, numeric and text columns, missing cells and classes %s, want %s", fields[0], got, want)
		}
	}
}
