package store

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestAnOlderFormatIsReadUntouchedUntilAWriterUpgradesIt(t *testing.T) {
	released := migrationFiles
	t.Cleanup(func() { migrationFiles = released })
	madeUp := fstest.MapFS{"0001_01_first.sql": {Data: []byte(`CREATE TABLE old (x); INSERT INTO old VALUES ('kept')`)}}
	migrationFiles = madeUp
	path := filepath.Join(t.TempDir(), "old.db")
	open(t, path).Close()

	madeUp["0002_01_second.sql"] = &fstest.MapFile{Data: []byte(`CREATE VIEW added AS SELECT x FROM old`)}
	before, _ := os.ReadFile(path)
	reader, err := OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	rows := texts(t, reader.db, `SELECT x FROM added`)
	reader.Close()
	if after, _ := os.ReadFile(path); len(rows) != 1 || !bytes.Equal(before, after) {
		t.Errorf("a reader found %q, or changed the file", rows)
	}
	if rows := texts(t, open(t, path).db, `SELECT x FROM added`); len(rows) != 1 {
		t.Errorf("a writer found %q", rows)
	}
}
