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
