// Package reports embeds the reports. Each is one SELECT statement in a file
// named TOPIC-NAME.sql, which the sqlite3 shell of version 3.40 can run as it is.
// The comment at its head is its help, and starts with "NAME: summary". From a line
// [figure] on, that comment defines the report's figure.
package reports

import (
	"cmp"
	"embed"
	"io/fs"
	"slices"
	"strings"
)

//go:embed *.sql
var files embed.FS

// Report is a named query.
type Report struct {
	Name string
	SQL  string
}

// All returns the built-in reports by name, with table5 before table10.
func All() []Report {
	names, _ := fs.Glob(files, "*.sql") // The pattern is well formed.
	all := make([]Report, len(names))
	for i, name := range names {
		all[i], _ = Find(strings.TrimSuffix(name, ".sql"))
	}
	stem := func(r Report) string { return strings.TrimRight(r.Name, "0123456789") }
	slices.SortStableFunc(all, func(a, b Report) int {
		return cmp.Or(cmp.Compare(stem(a), stem(b)), cmp.Compare(len(a.Name), len(b.Name)))
	})
	return all
}

// Find returns the built-in report of that name, in any letter case.
func Find(name string) (report Report, found bool) {
	name = strings.ToLower(name)
	sql, err := files.ReadFile(name + ".sql")
	return Report{name, string(sql)}, err == nil
}

// header returns the two parts of the comment at the report's head, without its marks.
func (r Report) header() (help, figure string) {
	var comment strings.Builder
	for line := range strings.Lines(r.SQL) {
		text, isComment := strings.CutPrefix(line, "--")
		if !isComment {
			break
		}
		comment.WriteString(strings.TrimRight(strings.TrimPrefix(text, " "), " \r\n") + "\n")
	}
	help, figure, _ = strings.Cut("\n"+comment.String(), "\n[figure]\n")
	return strings.TrimPrefix(help, "\n"), figure
}

// Help returns the comment at the report's head, without its marks and its figure.
func (r Report) Help() string {
	help, _ := r.header()
	return help
}

// Figure returns the definition of the report's figure, or "" if it has none.
func (r Report) Figure() string {
	_, figure := r.header()
	return figure
}

// Summary returns the first line of the help, without the report's name.
func (r Report) Summary() string {
	first, _, _ := strings.Cut(r.Help(), "\n")
	return strings.TrimSpace(strings.TrimPrefix(first, r.Name+":"))
}
