// Package answers embeds the queries behind each command's answer and page. Each is
// one SELECT on the views, and most are about the run that :study names.
package answers

import (
	"embed"
	"strings"
)

//go:embed *.sql
var files embed.FS

// Query returns the text of NAME.sql. It panics if there is none.
func Query(name string) string {
	sql, err := files.ReadFile(name + ".sql")
	if err != nil {
		panic(err)
	}
	return string(sql)
}

// Expression returns what a query of one value selects, for use inside another.
func Expression(name string) string {
	_, selected, _ := strings.Cut(Query(name), "\nSELECT ")
	return strings.TrimSuffix(selected, ";\n")
}
