package render

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/sys/sharedtest"
)

func written(table *Table, format Format) string {
	var out strings.Builder
	if err := table.Write(&out, format); err != nil {
		panic(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	table := NewTable("name", "p", "n", "p_value")
	table.Add(Text("l0.5"), Real(0.5), Int(12), Real(1.0/3))
	table.Add(Text("日本"), Real(math.Inf(1)), Null(), Real(2.5e-9))
	for format, want := range map[Format]string{
		Terminal: "name    p   n   p_value\n----  ---  --  --------\nl0.5  0.5  12    0.3333\n日本  inf      2.50e-09\n",
		CSV:      "name,p,n,p_value\nl0.5,0.5,12,0.3333333333333333\n日本,inf,,2.5e-09\n",
		JSON: "[\n" + `{"name":"l0.5","p":0.5,"n":12,"p_value":0.3333333333333333},` + "\n" +
			`{"name":"日本","p":"inf","n":null,"p_value":2.5e-09}` + "\n]\n",
		Markdown: "| name |   p |   n |  p_value |\n| ---- | --: | --: | -------: |\n" +
			"| l0.5 | 0.5 |  12 |   0.3333 |\n| 日本 | inf |     | 2.50e-09 |\n",
	} {
		if got := written(table, format); got != want {
			t.Errorf("%v:\n%s\nwant:\n%s", format, got, want)
		}
	}
}

func TestContextIsGivenOnceForReading(t *testing.T) {
	table := &Table{Columns: []string{"x", "tasks", "others", "k", "study"}, Context: []string{"tasks", "others", "k", "study"}}
	table.Add(Int(1), Int(5), Null(), Int(3), Text("<a>"))
	table.Add(Int(1), Int(4), Null(), Int(3), Text("<a>"))
	for format, want := range map[Format]string{
		Terminal: "x  tasks\n-  -----\n1      5\n1      4\n\nk: 3, study: <a>\n",
		Markdown: "|     4 |\n\nk: 3, study: &lt;a&gt;\n",
		LaTeX:    `k: 3, study: \textless{}a\textgreater{}`,
		CSV:      "x,tasks,others,k,study\n1,5,,3,<a>\n1,4,,3,<a>\n",
	} {
		if got := written(table, format); !strings.Contains(got, want) {
			t.Errorf("%v:\n%s\nlacks:\n%s", format, got, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for _, tt := range []struct{ text, csv, markdown, latex string }{
		{"<script>", "<script>", "&lt;script&gt;", `\textless{}script\textgreater{}`},
		{"=1+1", "'=1+1", "=1+1", "=1+1"},
		{" @SUM(A1)", "' @SUM(A1)", " @SUM(A1)", " @SUM(A1)"},
		{"-2+3", "'-2+3", "-2+3", "-2+3"},
		{"a_b%&", "a_b%&", "a_b%&amp;", `a\_b\%\&`},
		{"_a_|[b]", "_a_|[b]", `\_a\_\|\[b\]`, `\_a\_\textbar{}{[}b]`},
		{"'); --", `"'); --"`, "'); --", "'); -{-}"},
		{"-1", "-1", "-1", "-1"},
		{"+1", "+1", "+1", "+1"},
		{"-", "-", "-", "-"},
	} {
		got := [3]string{csvField(tt.text), escapeMarkdown(tt.text), escapeLaTeX(tt.text)}
		if want := [3]string{tt.csv, tt.markdown, tt.latex}; got != want {
			t.Errorf("%q gives %q, want %q", tt.text, got, want)
		}
	}
	if got, want := Printable("a\x1b[2J\n\u202e\x9bb"), "a\ufffd[2J \ufffd\ufffdb"; got != want {
		t.Errorf("Printable gives %q, want %q", got, want)
	}
}

func TestExactFormatsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "a" + strings.ReplaceAll(rapid.String().Draw(t, "text"), "\r", "")
		number := rapid.Float64().Draw(t, "number")
		table := NewTable("x", "x")
		table.Add(Text(text), Real(number))

		records, err := csv.NewReader(strings.NewReader(written(table, CSV))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := strconv.ParseFloat(records[1][1], 64); got != number || records[1][0] != text {
			t.Fatalf("CSV reads back as %q", records)
		}
		var objects []struct {
			Text   string  `json:"x"`
			Number float64 `json:"x:2"`
		}
		if err := json.Unmarshal([]byte(written(table, JSON)), &objects); err != nil || objects[0].Text != text || objects[0].Number != number {
			t.Fatalf("JSON reads back as %v, %v", objects, err)
		}
	})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestStreamStopsAtAFailedWrite(t *testing.T) {
	endless := func(yield func([]Cell) bool) {
		for yield([]Cell{Int(1)}) {
		}
	}
	for _, format := range []Format{CSV, JSON} {
		if err := Stream(fullDisk{}, format, []string{"n"}, endless); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%v: error %v", format, err)
		}
	}
}

func TestLaTeXCompilesAndFitsThePage(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		sharedtest.Missing(t, "pdflatex")
	}
	awkward := &Table{Title: "50% of a_b", Columns: []string{"#"}}
	for _, text := range []string{"[1]", "*", `\input{x}`, "~^$&<>|`\"", "日本 α ð\x00", strings.Repeat("long text ", 30)} {
		awkward.Add(Text(text))
	}
	for _, r := range pdfLaTeXRunes {
		awkward.Add(Text(string(r)))
	}
	large := NewTable()
	for j := range 40 {
		large.Columns = append(large.Columns, fmt.Sprint("pc_", j))
	}
	for i := range 100 {
		row := make([]Cell, len(large.Columns))
		for j := range row {
			row[j] = Real(math.Sin(float64(i*j + 1)))
		}
		large.Add(row...)
	}
	dir := t.TempDir()
	document := `\documentclass{article}\begin{document}` + written(awkward, LaTeX) + written(large, LaTeX) +
		written(NewTable("empty"), LaTeX) + `\end{document}`
	if err := os.WriteFile(filepath.Join(dir, "tables.tex"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	pdflatex := exec.Command("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "tables.tex")
	pdflatex.Dir = dir
	if log, err := pdflatex.CombinedOutput(); err != nil || strings.Contains(string(log), "Overfull") {
		t.Fatalf("pdflatex: %v\n%s", err, log)
	}
}

func BenchmarkStream(b *testing.B) {
	for _, format := range []Format{CSV, JSON} {
		b.Run(format.String(), func(b *testing.B) {
			row := make([]Cell, 4)
			Stream(io.Discard, format, []string{"row", "rank", "neighbor", "distance"}, func(yield func([]Cell) bool) {
				for i := range b.N {
					row[0], row[1], row[2], row[3] = Int(i/11), Int(i%11), Int(i), Real(math.Sqrt(float64(i)))
					if !yield(row) {
						return
					}
				}
			})
		})
	}
}
