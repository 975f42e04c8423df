package table

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"whichnorm/internal/sys/option"
)

func TestOneTableAsPeopleSaveIt(t *testing.T) {
	const want = "x=1.5,-2,1234|y=3,4,5|kind='a','b','a'"
	const rows = "1.5,3,a\n-2,4,b\n1234,5,a\n"
	for _, tt := range []struct{ text, note string }{
		{"x,y,kind\n" + rows, ""},
		{"x;y;kind\n1,5;3;a\n-2;4;b\n1.234;5;a\n", ""},
		{"x;y;kind\n1,5;3;a\n−2;4;b\n1\u00a0234;5;a\n", ""},
		{"x\ty\tkind\n1.5\t3\ta\n(2)\t４\tb\n1,234\t5\ta\n", ""},
		{"x,y,kind\n\"1,5\",3,a\n2-,4,b\n1234,5,a\n", ""},
		{"x, y, kind\n1.5, 3, a\n-2, 4, b\n1234, 5, a\n", ""},
		{"x|y|kind\n1.5|3|a\n-2|4|b\n1234|5|a\n", ""},
		{"   x y  kind\n 1,5 3  a\n  -2 4\tb\n1234 5  a\n", ""},
		{"sep=,\r\nx,y,kind\n" + rows, ""},
		{"x,y,kind,\n" + rows, ""},
		{"x,y,kind\n" + strings.ReplaceAll(rows, "\n", ",\n"), ""},
		{",,,,\n,x,y,kind,\n,1.5,3,a,\n,-2,4,b,\n,1234,5,a,\n,,,,\n", ""},
		{"# x,y,kind\n" + rows, ""},
		{"# Exported: today, at noon\n# By: me\nx,y,kind\n" + rows + "# end\n", "3 comment lines"},
		{"```csv\nx,y,kind\n" + rows + "```\n", "2 comment lines"},
		{"Field report\n\nx,y,kind\n" + rows, `row 1 as a title`},
		{"Field report,,\n,,\nx,y,kind\n" + rows, "as a title"},
		{"Site,North\nYear,2024\nx,y,kind\n" + rows, "as a title"},
		{"Field report\nx y kind\n" + strings.ReplaceAll(rows, ",", " "), "as a title"},
		{"Values,,Details\nx,y,kind\n" + rows, "as a title"},
		{"|x|y|kind|\n|--:|--:|---|\n|1.5|3|a|\n|-2|4|b|\n|1234|5|a|\n", "dashes"},
		{"x,y,kind\ncm,-,\n" + rows, `row 2 as a row of units`},
		{"x,y,kind\n" + rows + "Total,12,\n", `row 5 as a total`},
		{"x,y,kind\n" + rows + "\nSource: our survey\n", "remark"},
		{"x,y,kind\n1.5 kg,$3,a\n-2 kg,$4,b\n1234 kg,$5,a\n", `without their "kg"`},
	} {
		table := mustRead(t, tt.text, Options{})
		notes := strings.Join(table.Notes, "\n")
		if got := show(table); got != want || !strings.Contains(notes, tt.note) || tt.note == "" && notes != "" {
			t.Errorf("%q gives %s, with the notes %q", tt.text, got, notes)
		}
	}
}

func TestHeadersAndRowNames(t *testing.T) {
	for text, want := range map[string]string{
		"1,2\n3,4\n":                           "1=1,3|2=2,4",
		"0,1,2\n1,0,0\n2,2,1\n":                "1=0,1,2|2=1,0,2|3=2,0,1",
		"1,5;2\n3,5;4\n":                       "1=1.5,3.5|2=2,4",
		"1,a\n2,b\n":                           "1=1,2|2='a','b'",
		"Report\n1,2,3\n4,5,7\n":               "1=1,4|2=2,5|3=3,7",
		"1,,2,\n3,,4,\n":                       "1=1,3|2=,|3=2,4",
		"?,1,a\n2,3,b\n4,5,b\n":                "1=,2,4|2=1,3,5|3='a','b','b'",
		"x,k\n1 kg,a\n2 kg,b\n":                "x=1,2|k='a','b'",
		"My report\nx, y\n1.5, 2\n3.5, 4\n":    "x=1.5,3.5|y=2,4",
		"Names,,Values\nu,v,x\na,b,1\nc,d,2\n": "u='a','c'|v='b','d'|x=1,2",
		"x\n1\n2\n":                            "x=1,2",
		"x,kind\noops,a\n1,b\n2,a\n":           "x='oops',1,2|kind='a','b','a'",
		"a,b\nc,b\na,d\n":                      "1='a','c','a'|2='b','b','d'",
		"u,v\nc,b\nc,d\n":                      "u='c','c'|v='b','d'",
		"#,x\n1,2\n2,#DIV/0!\n":                "#=1,2|x=2,",
		"c,x\n#f00,1\n#0f0,2\n":                "c='#f00','#0f0'|x=1,2",
		"x,ok\n1,TRUE\n2,false\n":              "x=1,2|ok=1,0",
		"x,ok\n1,true\n2,maybe\n":              "x=1,2|ok='true','maybe'",
		"x,at\n1,2024-01-31\n2,31.01.2024\n":   "x=1,2|at='2024-01-31','31.01.2024'",
		"k,x\naverage,1\nlow,2\naverage,3\n":   "k='average','low','average'|x=1,2,3",
		"dataset,0.5,2\niris,0.9,1\nwine,3,4":  "dataset='iris','wine'|0.5=0.9,3|2=1,4",
		",0,1\n0,5,6\n1,7,9\n":                 "0=5,7|1=6,9|rows 0,1",
		"\"\",\"x\"\n\"1\",5\n\"2\",6\n":       "x=5,6|rows 1,2",
		"Unnamed: 0,x\n7,5\n3,6\n":             "x=5,6|rows 7,3",
		"\"x\" \"y\"\n\"NA\" 1 2\n\"b\" 3 4\n": "x=1,3|y=2,4|rows NA,b",
		"x,y,\n5,7,1\n6,9,2\n":                 "x=5,6|y=7,9|3=1,2",
		",x\n0.5,1\n0.25,2\n":                  "1=0.5,0.25|x=1,2",
		",x\na,1\na,2\nb,3\n":                  "1='a','a','b'|x=1,2,3",
		"A_1 B_1\nthe 5 6\nof 3 2\nnull 1 0\n": "the=5,6|of=3,2|null=1,0|rows A_1,B_1",
	} {
		wantTable(t, text, Options{}, want)
	}
	pandas := mustRead(t, "0,1,2\n"+strings.Repeat("0.5,0.25,0.75\n", 5), Options{})
	if pandas.Rows() != 5 || len(pandas.Notes) != 1 {
		t.Errorf("pandas' numbered header gives %s and the notes %q", show(pandas), pandas.Notes)
	}
	if table := mustRead(t, "x,y\n17,1,2\n4,3,4\n", Options{}); len(table.Notes) != 1 {
		t.Errorf("numbers taken for row names give the notes %q", table.Notes)
	}
	if table := mustRead(t, ",x,y\na,1,2\nb,3,4\n", Options{}); table.SourceColumn(1) != 3 {
		t.Errorf("y is in column %d, want 3", table.SourceColumn(1))
	}
}

func TestAmbiguityNamesTheCellAndTheFlag(t *testing.T) {
	for _, tt := range []struct {
		text, message string
		settled       Options
		want          string
	}{
		{"x;y\n1,234;2\n", `row 2, column 1: "1,234" may have decimals or thousands`, Options{Decimal: ','}, "x=1.234|y=2"},
		{"x;y\n1.234;2\n", option.Decimal.With(","), Options{Decimal: ','}, "x=1234|y=2"},
		{"x\ty\n1,5\t2.5\n", `row 2, column 1: "1,5" has a decimal comma, but row 2, column 2`, Options{Decimal: '.'}, "x='1,5'|y=2.5"},
		{"x\n1,5\n1,25\n", option.Decimal.Error(), Options{Decimal: ','}, "x=1.5,1.25"},
		{"7,b,3\n1,2,3\n4,5,6\n", `row 1, column 2: "b" is a word above numbers`, Options{Header: WithHeader}, "7=1,4|b=2,5|3=3,6"},
	} {
		wantError(t, tt.text, Options{}, tt.message)
		wantTable(t, tt.text, tt.settled, tt.want)
	}
	wantError(t, "x,y\n1,2,3,4\n5,6,7,8\n", Options{}, "row 1:")
	wantError(t, "1,2\n1,2,3,4\n5,6,7,8\n", Options{}, "row 1:")
}

func TestDecimalCommaFarDownTheFile(t *testing.T) {
	var text strings.Builder
	for i := range 3 * sampleRows {
		fmt.Fprintf(&text, "%d\t%d\n", i%7, i%5)
	}
	table := mustRead(t, text.String()+"1,5\t2\n", Options{})
	if got := table.Numbers.At(3*sampleRows, 0); got != 1.5 {
		t.Errorf("got %v, want 1.5", got)
	}
}

func TestRandomTablesKeepTheirShape(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	kinds := []func(i int) string{
		func(int) string { return fmt.Sprintf("%.2f", 10*random.NormFloat64()) },
		func(int) string { return fmt.Sprint(random.IntN(4)) },
		func(int) string { return fmt.Sprint(random.IntN(3000)) },
		func(int) string { return []string{"1.5", "2.25", "7", "-3", "NA"}[random.IntN(5)] },
		func(int) string { return []string{"a", "b", "average"}[random.IntN(3)] },
		func(i int) string { return fmt.Sprint("s", i) },
	}
	for range 2000 {
		rows, width, separator := 20+random.IntN(20), 2+random.IntN(6), string(",;\t "[random.IntN(4)])
		lines := make([][]string, 1+rows)
		for j := range width {
			lines[0] = append(lines[0], fmt.Sprint("c", j))
			kind := kinds[random.IntN(min(len(kinds), 3+3*j))]
			for i := range rows {
				lines[1+i] = append(lines[1+i], kind(i))
			}
		}
		hasHeader := random.IntN(2) == 0
		var text strings.Builder
		for i, line := range lines {
			if i > 0 || hasHeader {
				text.WriteString(strings.Join(line, separator) + "\n")
			}
		}
		if table := mustRead(t, text.String(), Options{}); table.Rows() != rows || len(table.Columns) != width || table.HasHeader != hasHeader {
			t.Fatalf("%q gives %s", text.String(), show(table))
		}
	}
}

func FuzzLayout(f *testing.F) {
	f.Add([]byte("sep=;\n# note\nTitle;;\n;x;y\n;cm;-\nr;1.234,5;5%\ns;(2);6%\nTotal;3;\n"))
	f.Add([]byte("\"A_1\" \"B_1\"\n\"the\" 5 6\n\"of\" 3 2\n"))
	f.Add([]byte(",0,1,2\n0,true,1,2\n1,FALSE,−3,4\n"))
	f.Fuzz(func(t *testing.T, data []byte) { checkAnyInput(t, data, Options{}) })
}
