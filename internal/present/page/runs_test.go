package page

import (
	"path/filepath"
	"strings"
	"testing"

	"whichnorm/internal/present/query"
	"whichnorm/internal/sys/sharedtest"
)

func TestAStoredRunGivesItsPage(t *testing.T) {
	runs, err := Runs(t.Context(), query.Source{Path: filepath.Join(sharedtest.Root(t), "migrations/testdata/format1-pages.db")})
	if err != nil {
		t.Fatal(err)
	}
	run, found := Find(runs, "compare ./cells.csv")
	if !found {
		t.Fatalf("the run is not among %v", runs)
	}
	document, err := run.Page(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var html strings.Builder
	if err := document.Write(&html); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"No setting clearly beats guessing (p-value 0.322)", "<svg", "<table"} {
		if !strings.Contains(html.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
