package table

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/sys/limits"
)

var (
	csvWithHeader = Options{Separator: ',', Decimal: '.', Header: WithHeader}
	bareCSV       = Options{Separator: ',', Decimal: '.', Header: WithoutHeader}
)

func TestSpellingsOfOneTable(t *testing.T) {
	for _, tt := range []struct {
		text            string
		separator, mark byte
	}{
		{"x,kind\n1.5,a\n-2,b\n", ',', '.'},
		{"x,kind\r\n1.5,a\r\n-2,b", ',', '.'},
		{"x,kind\r1.5,a\r-2,b", ',', '.'},
		{"\xef\xbb\xbfx,kind\n\n1.5 , a\n,\n-2., \"b\" \n\n", ',', '.'},
		{"\"x\";\"kind\"\n\"1,5\";a\n-2;b\n", ';', ','},
		{"x\tkind\n15e-001\ta\n-2\tb\n", '\t', '.'},
		{"  x \t kind \n 0.15E+01\t\t\"a\"\t\r\n-2 b ", Whitespace, '.'},
		{"\xff\xfe" + strings.Join(strings.Split("x,kind\n1.5,a\n-2,b\n", ""), "\x00") + "\x00", ',', '.'},
	} {
		wantTable(t, tt.text, Options{Separator: tt.separator, Decimal: tt.mark, Header: WithHeader}, "x=1.5,-2|kind='a','b'")
	}
}

func TestQuotes(t *testing.T) {
	wantTable(t, "5'11\",\"a,\"\"b\"\"\nc\"\nd,\"e\\\"\n", bareCSV, "1='5'11\"','d'|2='a,\"b\"\nc','e\\'")
	wantTable(t, `"a \"b\"" 1`, Options{Separator: Whitespace, Header: WithoutHeader}, `1='a "b"'|2=1`)
}

func TestAgreesWithEncodingCSV(t *testing.T) {
	cell := rapid.StringMatching(`[ab",;]([ab1",;\n ]{0,5}[ab",])?`)
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 4).Draw(t, "width")
		rows := rapid.SliceOfN(rapid.SliceOfN(cell, width, width), 1, 5).Draw(t, "rows")
		var text strings.Builder
		csv.NewWriter(&text).WriteAll(rows)
		table, err := Read([]byte(text.String()), bareCSV)
		if err != nil || table.Rows() != len(rows) {
			t.Fatalf("%q gives %+v, %v", text.String(), table, err)
		}
		for j, texts := range allTexts(table) {
			for i, text := range texts {
				if text != rows[i][j] {
					t.Fatalf("row %d, column %d is %q, want %q", i, j, text, rows[i][j])
				}
			}
		}
	})
}

func TestBadTextIsRefused(t *testing.T) {
	wantError(t, "", bareCSV, "no rows")
	wantError(t, "x,y\n", csvWithHeader, "no rows")
	wantError(t, "1,2\n\"a\nb\",4\n5\n6,7\n", bareCSV, "row 4: it has 1 cell ")
	wantError(t, "1,2\n3,\"4\n5,6\n", bareCSV, "row 2: a quote")
	wantError(t, "\x7fELF\x00\x00", bareCSV, "neither text nor")
	wantError(t, "1,"+strings.Repeat("a", limits.CellBytes+1), bareCSV, "row 1: the cell in column 2 is past the limit")
	wantError(t, strings.Repeat("1,", limits.Columns+5)+"1", bareCSV, "columns are past the limit")
}

func TestWideFirstRowClaimsNoMemory(t *testing.T) {
	text := strings.Repeat("1,", 30_000) + strings.Repeat("1\n", 30_000)
	if used := allocatedBy(func() { wantError(t, text, bareCSV, " where the table has") }); used > 32<<20 {
		t.Errorf("%d bytes of input allocate %d", len(text), used)
	}
}

func randomCSV(rows, columns int, format byte, digits int) (text []byte, values []float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range rows * columns {
		cell := strconv.FormatFloat(100*random.NormFloat64(), format, digits, 64)
		value, _ := strconv.ParseFloat(cell, 64)
		text, values = append(append(text, cell...), ','), append(values, value)
		if (i+1)%columns == 0 {
			text[len(text)-1] = '\n'
		}
	}
	return text, values
}

func TestManyChunks(t *testing.T) {
	text, values := randomCSV(30_000, 5, 'g', -1)
	if !slices.Equal(mustRead(t, string(text), bareCSV).Numbers.Data, values) {
		t.Error("the numbers differ from strconv's")
	}
	strays := string(text) + "first,1,1,1,\n" + string(text) + "second,1,1,1,\n"
	if columns := mustRead(t, strays, bareCSV).Columns; columns[0].Stray != (Cell{30_000, "first"}) || columns[4].Missing != 2 {
		t.Errorf("got the columns %+v", columns)
	}
	wantError(t, string(text)+"1\n"+string(text)+"1\n", bareCSV, "row 30001:")
}

func FuzzDelimited(f *testing.F) {
	f.Add([]byte("x,y\r\n1.5,\"a\"\"\nb\"\n?,NA"), byte(','), byte(0))
	f.Add([]byte(" 1 \t\"a\\\" b\" \r2 c"), byte(Whitespace), byte(1))
	f.Add([]byte("title\n;x;y\nr;1,5;2;\n"), byte(0), byte(2))
	f.Fuzz(func(t *testing.T, data []byte, separator, header byte) {
		checkAnyInput(t, data, Options{Separator: separator, Header: Header(header % 3)})
	})
}

func BenchmarkCSV(b *testing.B) {
	for name, digits := range map[string]int{"6 digits": 6, "17 digits": -1} {
		text, _ := randomCSV(20_000, 50, 'g', digits)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(text, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
