package table

import (
	"strings"
	"testing"
)

const arffStart = `% A comment, with a 'quote.
@RELATION 'a test'

@attribute 'x 1' REAL % Its unit.
@ATTRIBUTE grade{ 3 , 1 }
@attribute "note" string
@DATA
`

const (
	denseRows  = "0, 1, 'it\\'s 5%, a' % A comment.\n% Another.\n?,3,b\n"
	sparseRows = "{1 1, 2 'it\\'s 5%, a'}\n{0 ?,2 b}\n"
)

func TestDenseAndSparseARFFAgree(t *testing.T) {
	for _, rows := range []string{denseRows, sparseRows} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			wantTable(t, strings.ReplaceAll(arffStart+rows, "\n", lineEnd), Options{}, "x 1=0,|grade='1','3'|note='it's 5%, a','b'")
		}
	}
}

func TestARFFAsWekaReadsIt(t *testing.T) {
	const start = "@relation r\n@attribute x real\n@attribute kind {NA 'b c'}\n@data\n"
	for _, rows := range []string{"1,NA\n2,'b c'\n3,?\n", "1 NA\n2  'b c' % Why.\n3 ?\n", "1,NA,{2}\n2 'b c' {2.0}\n{0 3,1 ?}, {2}\n", "{0 1}\n2,b c,{1}\n3,?\n"} {
		wantTable(t, start+rows, Options{}, "x=1,2,3|kind='NA','b c',")
	}
	wantError(t, start+"1,NA\n2,NA,{3}\n", Options{}, "row 5 has the weight 1 and row 6 has 3")
	dated := mustRead(t, "@relation r\n@attribute d date \"MMddyyyy'T'HH\"\n@data\n01021970T01\n", Options{}).Columns[0]
	if dated.Time != Moment || dated.Seconds[0] != secondsPerDay+3600 {
		t.Errorf("got %+v", dated)
	}
}

func TestBadARFFIsRefused(t *testing.T) {
	wantError(t, arffStart+"1,3\n", Options{}, "row 8: it has 2 cells")
	wantError(t, arffStart+"{3 1}\n", Options{}, "from 0 to 2")
	wantError(t, arffStart+"{0 1, 1", Options{}, "no closing }")
	wantError(t, "@relation r\n@attribute a real\n", Options{}, "no @data")
	wantError(t, "@relation r\n@attribute a relational\n@data\n", Options{}, `"relational"`)
	wantError(t, "@relation r\n"+strings.Repeat("@attribute a real\n", 20_000)+"@data\n"+strings.Repeat("{}\n", 20_000), Options{}, "past the limit")
}

func FuzzARFF(f *testing.F) {
	f.Add(arffStart + denseRows)
	f.Add(arffStart + sparseRows)
	f.Fuzz(func(t *testing.T, text string) { checkAnyInput(t, []byte("@relation r\n"+text), Options{}) })
}
