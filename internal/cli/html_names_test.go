package cli

import (
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Each of these means something to HTML, a spreadsheet, LaTeX, SQL or Markdown.
var awkwardNames = []string{"<script>", "=1+1", "a_b%&", "'); --", `@x|\end{*y*}`}

const awkwardFile = "=1+1<script>a_b%&'); --"

func csvText(rows [][]string) string {
	var text strings.Builder
	csv.NewWriter(&text).WriteAll(rows)
	return text.String()
}

// writeAwkwardInputs names files, columns, classes, rows, methods and authors alike.
func writeAwkwardInputs(d desk) {
	random := rand.New(rand.NewPCG(1, 2))
	cells := [][]string{slices.Concat([]string{"id"}, awkwardNames, []string{"+kind"})}
	scores := [][]string{slices.Concat([]string{"data set"}, awkwardNames)}
	for i := range 60 {
		class := i % len(awkwardNames)
		row := []string{fmt.Sprint("=row", i)}
		for j := range awkwardNames {
			row = append(row, fmt.Sprintf("%.3f", random.NormFloat64()+float64((class+1)*(j+2)%7)))
		}
		cells, scores = append(cells, append(slices.Clone(row), awkwardNames[class])), append(scores, row)
	}
	d.write(awkwardFile+".csv", csvText(cells))
	d.write(awkwardFile+" scores.csv", csvText(scores))
	text := func(author int) string {
		var words strings.Builder
		for range 400 {
			fmt.Fprintf(&words, "w%c ", 'a'+(random.IntN(1+random.IntN(26))+3*author)%26)
		}
		return words.String()
	}
	for i, name := range awkwardNames {
		d.write(filepath.Join(awkwardFile, name, name+" 1.txt"), text(i))
		d.write(filepath.Join(awkwardFile, name, name+" 2.txt"), text(i))
	}
	d.write(awkwardFile+".txt", text(0))
}

func TestNamesStayTextInEveryOutput(t *testing.T) {
	t.Parallel()
	d := desk{t, t.TempDir()}
	writeAwkwardInputs(d)
	d.write("out/.keep", "")
	table := []string{awkwardFile + ".csv", "--label", "+kind"}
	for _, call := range []struct {
		name        string
		args, saves []string
	}{
		{"compare", table, []string{"--predict", table[0], "--out", "out/new.csv", "--save-predictions", "out/rows.csv", "--save-confusion", "out/confusion.csv"}},
		{"dim", table, nil},
		{"neighbors", table, []string{"--out", "out/nearest.csv"}},
		{"classify", slices.Concat(table, []string{"--splits", "5"}), nil},
		{"reduce", slices.Concat(table, []string{"--method", "cluster", "--dims", "5"}), []string{"--out", "out/kept.csv"}},
		{"rank", []string{awkwardFile + " scores.csv"}, nil},
		{"attribute", []string{awkwardFile, "--unknown", awkwardFile + ".txt", "--words", "20"}, []string{"--write-frequencies", "out/words.csv", "--write-distances", "out/texts.csv"}},
	} {
		args := slices.Concat([]string{call.name}, call.args)
		for format, extension := range map[string]string{"csv": ".csv", "markdown": ".md", "latex": ".tex"} {
			d.write("out/"+call.name+extension, d.run(slices.Concat(args, []string{"--format", format})...))
		}
		if call.name != "neighbors" {
			args = append(args, "--html", "out/"+call.name+".html", "--plot", "out/"+call.name+".svg")
		}
		d.run(append(args, call.saves...)...)
	}
	d.run("report", "--out", "out")

	t.Run("CSV", func(t *testing.T) { checkNames(t, d.outputs(".csv"), spreadsheetText) })
	t.Run("SVG", func(t *testing.T) { checkNames(t, d.outputs(".svg"), svgText) })
	t.Run("Markdown", func(t *testing.T) {
		checkEscapes(t, d.outputs(".md"), map[string]string{"<script>": "&lt;script&gt;", "a_b%&'": "a_b%&amp;'", `|\end{*y*}`: `\|\\end{\*y\*}`})
	})
	t.Run("LaTeX", func(t *testing.T) {
		checkEscapes(t, d.outputs(".tex"), map[string]string{"<script>": `\textless{}script`, "a_b%&": `a\_b\%\&`, `\end{*y*}`: `\textbackslash{}end\{`})
		compileLaTeX(t, d.outputs(".tex"))
	})
	t.Run("SQL", func(t *testing.T) {
		for _, page := range d.outputs(".html") {
			checkShownSQL(t, filepath.Join(d.dir, "results.db"), page)
		}
	})
	t.Run("HTML", func(t *testing.T) {
		b := newBrowser(t)
		b.checkThatFaultsShow(t)
		checkNames(t, d.outputs(".html"), func(t *testing.T, path, _ string) string { return b.check(t, path) })
	})
}

// checkNames has read check each file and give its text, in which every name must appear.
func checkNames(t *testing.T, files map[string]string, read func(t *testing.T, path, content string) string) {
	var all strings.Builder
	for path, content := range files {
		all.WriteString(read(t, path, content))
	}
	for _, name := range awkwardNames {
		if !strings.Contains(all.String(), name) {
			t.Errorf("no file shows %s", name)
		}
	}
}

func checkEscapes(t *testing.T, files, escapes map[string]string) {
	for raw, escaped := range escapes {
		seen := false
		for path, content := range files {
			if seen = seen || strings.Contains(content, escaped); strings.Contains(content, raw) {
				t.Errorf("%s holds %s unescaped", filepath.Base(path), raw)
			}
		}
		if !seen {
			t.Errorf("no file holds %s", escaped)
		}
	}
}

func spreadsheetText(t *testing.T, path, content string) string {
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	must(t, err)
	cells := slices.Concat(rows...)
	for _, cell := range cells {
		if _, notNumber := strconv.ParseFloat(cell, 64); notNumber != nil && len(cell) > 1 && strings.ContainsAny(cell[:1], "=+-@") {
			t.Errorf("%s: a spreadsheet would evaluate %s", filepath.Base(path), cell)
		}
	}
	return strings.Join(cells, "\n")
}

func svgText(t *testing.T, path, content string) string {
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(content)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return text.String()
		} else if err != nil {
			t.Fatalf("%s: %v", filepath.Base(path), err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if token.Name.Local == "script" {
				t.Errorf("%s holds a script", filepath.Base(path))
			}
		}
	}
}
