package store

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jmoiron/sqlx"
)

// withViews makes a script the program's only views.
func withViews(t *testing.T, script string) {
	files, checksum := viewFiles, schemaChecksum
	t.Cleanup(func() { viewFiles, schemaChecksum = files, checksum })
	viewFiles, schemaChecksum = fstest.MapFS{"all.sql": {Data: []byte(script)}}, sumSchema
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

var generate = flag.Bool("generate", false, "write the image of an empty store, if the schema has changed")

func TestTheImageIsWhatTheScriptsGive(t *testing.T) {
	const folder = "../../../migrations/"
	built := filepath.Join(t.TempDir(), "built.db")
	conn, err := dial(built)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := upgrade(conn); err != nil {
		t.Fatal(err)
	}
	scripts, image := sqlx.MustConnect("sqlite3", built), folder+imageName()
	defer scripts.Close()
	if images, _ := filepath.Glob(folder + "empty-*.db"); !slices.Equal(images, []string{image}) {
		if !*generate {
			t.Fatal("the migrations or views have changed; run `make generate`")
		}
		for _, old := range images {
			os.Remove(old)
		}
		scripts.MustExec(`VACUUM INTO ?`, image)
	}
	const everything = `SELECT sql FROM sqlite_schema WHERE sql NOT NULL UNION SELECT name || checksum FROM built_views
		UNION SELECT application_id || ' ' || user_version FROM pragma_application_id, pragma_user_version`
	if !slices.Equal(texts(t, open(t, filepath.Join(t.TempDir(), "new.db")).db, everything), texts(t, scripts, everything)) {
		t.Error("a new store differs from what the scripts give")
	}
}
