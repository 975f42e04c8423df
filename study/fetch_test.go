package study

import (
	"os"
	"path/filepath"
	"testing"

	"whichnorm/fetch"
	"whichnorm/internal/cache/store"
	"whichnorm/pipeline"
)

func TestADownloadWithoutADigestOutlivesItsCode(t *testing.T) {
	mirror := t.TempDir()
	if err := os.Mkdir(filepath.Join(mirror, "example.org"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(mirror, "example.org", "t.csv"), []byte("1,2,a\n3,5,b\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "results.db"), func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	entry := fetch.Entry{
		Name: "t", Sources: [][]string{{"https://example.org/t.csv"}},
		Recipe: fetch.Recipe{Files: []string{"t.csv"}, Separator: ",", Features: "1-2", Labels: "3"},
		Pin:    fetch.Pin{Rows: 2, Columns: 2, Classes: 2},
	}
	run := func(mirror, code string) error {
		b := NewBuilder(Options{Mirror: mirror})
		b.Fetch(entry)
		_, err := pipeline.Run(t.Context(), b.Graph, pipeline.Options{Store: s, Study: "test", CodeHash: func(string) (string, error) { return code, nil }})
		return err
	}
	if err := run(mirror, "old"); err != nil {
		t.Fatal(err)
	}
	if err := run(t.TempDir(), "new"); err != nil {
		t.Errorf("after an upgrade: %v", err)
	}
	if entry.Recipe.Features = "2,1"; run(t.TempDir(), "new") == nil {
		t.Error("another recipe took the stored table")
	}
}
