package store

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAnOlderFormatIsNamedUntilAWriterUpgradesIt(t *testing.T) {
	released := migrationFiles
	t.Cleanup(func() { migrationFiles = released })
	madeUp := fstest.MapFS{"0001_01_first.sql": {Data: []byte(`CREATE TABLE old (x); INSERT INTO old VALUES ('kept')`)}}
	migrationFiles = madeUp
	path := filepath.Join(t.TempDir(), "old.db")
	open(t, path).Close()

	madeUp["0002_01_second.sql"] = &fstest.MapFile{Data: []byte(`CREATE VIEW added AS SELECT x FROM old`)}
	if err := CheckFormat(path); err == nil || !strings.Contains(err.Error(), "an older whichnorm wrote this database (format 1; this program knows 2)") {
		t.Errorf("before the upgrade: %v", err)
	}
	rows := texts(t, open(t, path).db, `SELECT x FROM added`)
	if err := CheckFormat(path); err != nil || len(rows) != 1 {
		t.Errorf("after the upgrade: %q, %v", rows, err)
	}
}
