package table

import (
	"fmt"
	"strings"
	"testing"
)

func TestLIBSVM(t *testing.T) {
	wantTable(t, "# made by hand\r\n-1\r\n+1 1:0.5 3:2 # note\r\n2 qid:4 2:nan\r\n", Options{}, "label=-1,1,2|f1=0,0.5,0|f2=0,0,|f3=0,2,0")
	wantTable(t, "1 0:7\n2\t1:8\n", Options{}, "label=1,2|f0=7,0|f1=0,8")
	wantTable(t, "1 10:30\n2 09:15\n", Options{}, "1=1,2|2='10:30','09:15'")
	wantError(t, "1 1:1\n2 2:x\n", Options{}, `row 2: "2:x"`)
	wantError(t, "1 2:1 2:3\n", Options{}, "must rise")
	wantError(t, "1,2 1:1\n", Options{}, "one label")
	if table := mustRead(t, "1 1:1\n\n2 1:2\n", Options{}); table.Label != 1 || table.SourceRow(1) != 3 {
		t.Errorf("got %+v", table)
	}
}

func TestWordCountsAreWithinTheLimit(t *testing.T) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprint(&text, i%2)
		for word := range 50 {
			fmt.Fprintf(&text, " %d:1", 1+i+word*800)
		}
		text.WriteByte('\n')
	}
	if table := mustRead(t, text.String(), Options{}); len(table.Columns) != 40_201 || table.Numbers.At(999, 40_200) != 1 {
		t.Errorf("got %d columns", len(table.Columns))
	}
}

func FuzzLIBSVM(f *testing.F) {
	f.Add([]byte("+1 1:0.5 3:2 # note\n-1\n2 qid:4 0:nan\n"))
	f.Add([]byte("1 2000000000:1\n"))
	f.Fuzz(func(t *testing.T, data []byte) { checkAnyInput(t, data, Options{}) })
}
