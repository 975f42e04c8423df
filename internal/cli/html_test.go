package cli

import (
	"errors"
	"html"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/present/page"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/internal/present/report"
	"whichnorm/internal/sys/sharedtest"
	"whichnorm/sql/reports"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A desk is a folder in which a test calls the program.
type desk struct {
	t   *testing.T
	dir string
}

func (d desk) run(args ...string) string {
	d.t.Helper()
	var stderr strings.Builder
	command := exec.Command("whichnorm", args...)
	command.Dir, command.Stderr = d.dir, &stderr
	output, err := command.Output()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return string(output)
}

func (d desk) write(name, text string) {
	path := filepath.Join(d.dir, name)
	must(d.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

// outputs returns the text of each file in out/ with that extension, by its path.
func (d desk) outputs(extension string) map[string]string {
	paths, err := filepath.Glob(filepath.Join(d.dir, "out", "*"+extension))
	if err != nil || len(paths) == 0 {
		d.t.Fatalf("no %s file was written (%v)", extension, err)
	}
	texts := make(map[string]string)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(d.t, err)
		texts[path] = string(text)
	}
	return texts
}

// compileLaTeX sets all the tables in one document.
func compileLaTeX(t *testing.T, tables map[string]string) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		sharedtest.Missing(t, "pdflatex")
	}
	document := desk{t, t.TempDir()}
	var body strings.Builder
	for _, table := range tables {
		body.WriteString(table)
	}
	document.write("tables.tex", `\documentclass{article}\begin{document}`+body.String()+`\end{document}`)
	pdflatex := exec.Command("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", "tables.tex")
	pdflatex.Dir = document.dir
	if log, err := pdflatex.CombinedOutput(); err != nil {
		t.Fatalf("pdflatex: %v\n%s", err, log[max(0, len(log)-2000):])
	}
}

// checkShownSQL runs each query of a page as it stands.
func checkShownSQL(t *testing.T, database, page string) {
	db, err := query.Open(database)
	must(t, err)
	defer db.Close()
	queries := regexp.MustCompile(`(?s)<pre[^>]*>(.*?)</pre>`).FindAllStringSubmatch(page, -1)
	if len(queries) == 0 {
		t.Error("the page shows no SQL")
	}
	for _, match := range queries {
		sql := html.UnescapeString(match[1])
		if table, err := db.Query(t.Context(), sql, nil); err != nil || len(table.Rows) == 0 {
			t.Errorf("a query of the page gives no rows (%v):\n%s", err, sql)
		}
	}
}

// showsAPaper is false for a report whose rows all come from runs of commands, which
// have pages of their own.
func showsAPaper(result report.Result) bool {
	study := slices.Index(result.Table.Columns, "study")
	return study < 0 || slices.ContainsFunc(result.Table.Rows, func(row []render.Cell) bool { return page.Run{Study: row[study].String()}.IsPapers() })
}

func TestThePapersPageAndTables(t *testing.T) {
	t.Parallel()
	example := filepath.Join(sharedtest.Root(t), "results.db.example")
	if _, err := os.Stat(example); errors.Is(err, fs.ErrNotExist) {
		sharedtest.Missing(t, "results.db.example")
	}
	d := desk{t, t.TempDir()}
	d.write("out/.keep", "")
	d.run("html", "--db", example, "--out", "out/index.html")
	path := filepath.Join(d.dir, "out", "index.html")
	page := d.outputs(".html")[path]
	if len(page) > 2_000_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
	if page != d.run("html", "--db", example, "--jobs", "1") {
		t.Error("the page changes with --jobs")
	}
	// report --out would also draw every figure three times.
	results, err := report.All(t.Context(), query.Source{Path: example}, reports.All(), nil)
	must(t, err)
	tables := make(map[string]string)
	for _, result := range results {
		var table strings.Builder
		must(t, result.Table.Write(&table, render.LaTeX))
		tables[result.Name] = table.String()
		if showsAPaper(result) && !strings.HasPrefix(result.Name, "claims") && !strings.Contains(page, "<code>"+result.Name+"</code>") {
			t.Errorf("the page lacks the report %s; add it to paperParts", result.Name)
		}
	}
	t.Run("LaTeX", func(t *testing.T) { compileLaTeX(t, tables) })
	t.Run("browser", func(t *testing.T) { newBrowser(t).check(t, path) })
}
