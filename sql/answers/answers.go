// Package answers embeds the queries behind each command's answer and page. Each is
// one SELECT on the views, about the run that :study names.
package answers

import "embed"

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
