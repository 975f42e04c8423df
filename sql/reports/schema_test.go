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
	page, err := os.ReadFile(filepath.Join(sharedtest.Root(t), "docs", "schema.md"))
	check(t, err)
	return string(page)
}

func TestTheSchemaPageNamesRealViewsAndColumns(t *testing.T) {
	db, err := query.Open(emptyDatabase(t).path)
	check(t, err)
	defer db.Close()
	_, views, _ := strings.Cut(schemaPage(t), "\n## Views")
	views, _, _ = strings.Cut(views, "\n## ")
	rows := regexp.MustCompile("(?m)^\\| `(\\w+)` \\| ([^|]+) \\| ([^|;]+)").FindAllStringSubmatch(views, -1)
	if len(rows) == 0 {
		t.Fatal("the page lists no views")
	}
	for _, row := range rows {
		if _, err := db.Query(t.Context(), "SELECT study, "+row[2]+", "+row[3]+" FROM "+row[1], nil); err != nil {
			t.Errorf("%s: %v", row[1], err)
		}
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
