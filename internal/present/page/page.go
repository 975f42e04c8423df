// Package page shows stored runs as one HTML file that needs no script, font or network,
// and in which all text stays text. Runs lists them, and Run.Page makes the page of one.
package page

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"whichnorm/internal/present/figure"
	"whichnorm/internal/present/render"
)

// Page is a whole document. It opens with its Verdict or its Ledger.
type Page struct {
	Command  string // The one that made the results, if one did.
	Title    string
	Question string   // What the results answer.
	Warnings []string // What makes them partial, or may inflate them.
	Verdict  []string // The answer, and then what qualifies it.
	Ledger   *Ledger
	Sections []Section
}

// Section is one study, or one side of a run. Several get a table of contents.
type Section struct {
	ID       string // Letters and hyphens, unique in the page.
	Title    string
	Lines    []string // Prose below the title.
	Exhibits []Exhibit
}

// Exhibit is a table or a figure, with the query behind it.
type Exhibit struct {
	ID      string // Unique in the page, if it is linked to.
	Title   string
	Caption string // `Backquotes` mark names.
	Table   *render.Table
	Whole   bool          // A long table is not cut.
	Figure  figure.Pieces // From a writer that escapes its text, since it goes in as it is.
	Claims  []Claim       // Those that rest on it.
	Source
}

// Source says how to get an exhibit's rows again.
type Source struct {
	Report string // The name of the built-in report, if it is one.
	SQL    string
}

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
)

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"style":     func() template.CSS { return template.CSS(style) },
		"printable": render.Printable,
		"spans":     func(text string) []string { return strings.Split(text, "`") },
		"odd":       func(i int) bool { return i%2 == 1 },
		"grid":      newGrid,
		"drawing":   func(svg []byte) template.HTML { return template.HTML(svg) },
	}).Parse(layout))
})

// Write writes the page. The same page gives the same bytes.
func (p *Page) Write(w io.Writer) error { return parsed().Execute(w, p) }
