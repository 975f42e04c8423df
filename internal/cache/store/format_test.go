package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
)

// The files migrations/testdata/format*.db were written by the releases that they are named
// for. They are never rebuilt.
func TestReleasedFormatsOpenWhole(t *testing.T) {
	files, _ := filepath.Glob("../../../migrations/testdata/format*.db")
	if len(files) == 0 {
		t.Fatal("there is no database of a released format")
	}
	current := open(t, filepath.Join(t.TempDir(), "new.db"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		path := filepath.Join(t.TempDir(), "old.db")
		if err != nil || os.WriteFile(path, data, 0o666) != nil {
			t.Fatal("cannot copy", file)
		}
		released := sqlx.MustConnect("sqlite3", URI(file, "immutable=1"))
		defer released.Close()
		user := sqlx.MustConnect("sqlite3", path)
		user.MustExec(`CREATE VIEW mine AS SELECT distance FROM knn_scores`)
		user.Close()
		opened := open(t, path)

		const schema = `SELECT sql FROM sqlite_schema WHERE sql NOT NULL AND name <> 'mine' ORDER BY name`
		if !slices.Equal(texts(t, opened.db, schema), texts(t, current.db, schema)) {
			t.Errorf("%s does not get the schema of a new database; was a released migration edited?", file)
		}
		rows := 0
		for _, table := range texts(t, released, `SELECT name FROM sqlite_schema WHERE type = 'table'`) {
			cells := texts(t, released, `SELECT 'quote("' || name || '")' FROM pragma_table_info('`+table+`')`)
			everything := `SELECT ` + strings.Join(cells, ` || ',' || `) + ` FROM "` + table + `" ORDER BY 1`
			want := texts(t, released, everything)
			format1 := strings.Contains(file, "format1")
			if format1 && table == "runs" { // Format 2 tells apart the studies that shared a name.
				everything = strings.Replace(everything, `"study"`, `"name"`, 1)
			}
			if format1 && table == "run_tasks" { // Format 2 gives a distance's alias a column.
				everything = strings.Replace(everything, `"variant"`, `variant || iif(alias = '', '', ' as ' || alias)`, 1)
			}
			if rows += len(want); !slices.Equal(texts(t, opened.db, everything), want) {
				t.Errorf("%s: opening changed the rows of %s", file, table)
			}
		}
		if rows == 0 || len(texts(t, opened.db, `SELECT distance FROM mine`)) == 0 {
			t.Errorf("%s shows no results", file)
		}
	}
}

func texts(t *testing.T, db *sqlx.DB, query string) (column []string) {
	t.Helper()
	if err := db.Select(&column, query); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return column
}
