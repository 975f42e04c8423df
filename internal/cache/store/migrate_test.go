package store

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// withViews makes a script the program's only views.
func withViews(t *testing.T, script string) {
	before := viewFiles
	t.Cleanup(func() { viewFiles = before })
	viewFiles = fstest.MapFS{"all.sql": {Data: []byte(script)}}
}

func TestChangedViewsAreRebuiltAndAUsersOwnSurvive(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.db")
	withViews(t, `CREATE VIEW claim AS SELECT 'tpyo' AS text; CREATE VIEW retired AS SELECT 1`)
	s := open(t, path)
	s.db.MustExec(`CREATE TABLE notes (note); INSERT INTO notes VALUES ('kept');
		CREATE VIEW mine AS SELECT note || ' ' || text AS line FROM notes, claim`)
	s.Close()

	withViews(t, `CREATE VIEW claim AS SELECT 'typo' AS text`)
	check := func(who string, s *Store) {
		got := texts(t, s.db, `SELECT line FROM mine UNION ALL SELECT name FROM sqlite_schema WHERE name = 'retired'`)
		if s.Close(); !slices.Equal(got, []string{"kept typo"}) {
			t.Errorf("%s found %q", who, got)
		}
	}
	unchangedBy := func(who string, connect func() *Store) {
		before, _ := os.ReadFile(path)
		check(who, connect())
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s changed the file", who)
		}
	}
	unchangedBy("a reader", func() *Store {
		reader, err := OpenReader(path)
		if err != nil {
			t.Fatal(err)
		}
		return reader
	})
	check("a writer", open(t, path))
	unchangedBy("a second writer", func() *Store { return open(t, path) })
}

func TestANewViewNeverReplacesAUsersOfThatName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.db")
	s := open(t, path)
	s.db.MustExec(`CREATE VIEW mine AS SELECT 1`)
	s.Close()
	before, _ := os.ReadFile(path)
	withViews(t, `CREATE VIEW mine AS SELECT 2`)
	_, err := Open(t.Context(), path, nil)
	if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "view mine already exists") || !bytes.Equal(before, after) {
		t.Errorf("the error is %v, or the file changed", err)
	}
}
