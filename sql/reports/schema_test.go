package reports

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"whichnorm/internal/present/query"
	"whichnorm/internal/sys/sharedtest"
)

func schemaPage(t *testing.T) string {
	page, err := os.ReadFile(filepath.Join(sharedtest.Root(t), "docs", "reference", "schema.md"))
	check(t, err)
	return string(page)
}

func TestTheSchemaPageNamesRealViewsAndColumns(t *testing.T) {
	db, err := query.Open(emptyDatabase(t).path)
	check(t, err)
	defer db.Close()
	_, views, _ := strings.Cut(schemaPage(t), "\n## Views")
	views, _, _ = strings.Cut(views, "\n## ")
	// A row of three cells names a view and its columns, and a row of two lists views.
	name, found := regexp.MustCompile("`(\\w+)`"), 0
	for line := range strings.Lines(views) {
		var queries []string
		switch cells := strings.Split(line, "|"); len(cells) {
		case 5:
			if names := name.FindAllStringSubmatch(line, -1); names != nil {
				for _, column := range names[1:] {
					if column[1] != names[0][1] {
						queries = append(queries, "SELECT study, "+column[1]+" FROM "+names[0][1])
					}
				}
			}
		case 4:
			for _, view := range name.FindAllStringSubmatch(cells[2], -1) {
				queries = append(queries, "SELECT study FROM "+view[1])
			}
		}
		for _, sql := range queries {
			if _, err := db.Query(t.Context(), sql, nil); err != nil {
				t.Errorf("%s: %v", sql, err)
			}
		}
		found += len(queries)
	}
	if found == 0 {
		t.Fatal("the page lists no views")
	}
}

func TestTheSchemaPagesQueriesGiveRows(t *testing.T) {
	db, err := query.Open(exampleDatabase(t).path)
	check(t, err)
	defer db.Close()
	queries := regexp.MustCompile(`(?ms)^-- \d+\. .*?;$`).FindAllString(schemaPage(t), -1)
	if len(queries) != 10 {
		t.Errorf("the page has %d queries, and promises ten", len(queries))
	}
	for _, sql := range queries {
		if table, err := db.Query(t.Context(), sql, nil); err != nil || len(table.Rows) == 0 {
			t.Errorf("%s\ngives no rows: %v", sql, err)
		}
	}
}
