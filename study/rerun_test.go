package study

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"whichnorm/internal/cache/codehash"
	"whichnorm/internal/sys/sharedtest"
)

// editedSource is the checkout with some files added to.
type editedSource struct {
	fs.FS
	appended map[string]string
}

func (s editedSource) Open(name string) (fs.File, error) {
	more, ok := s.appended[name]
	if !ok {
		return s.FS.Open(name)
	}
	text, err := fs.ReadFile(s.FS, name)
	if err != nil {
		return nil, err
	}
	return fstest.MapFS{name: {Data: append(text, more...)}}.Open(name)
}

func TestAnEditRerunsOnlyItsStage(t *testing.T) {
	s, err := Parse("mine.toml", []byte(wine+"p = [1, 2]\nscaling = ['zscore']"))
	if err != nil {
		t.Fatal(err)
	}
	path, source := filepath.Join(t.TempDir(), "results.db"), editedSource{os.DirFS(sharedtest.Root(t)), map[string]string{}}
	runStudy(t, path, s, Options{}, codehash.OfBuild("whichnorm", source, new(debug.BuildInfo)).Hash)
	// No edit changes an output, so no rerun goes further than the edited code.
	for _, tt := range []struct{ file, more, want string }{
		{"stages/preprocess/preprocess.go", "// A comment.\n", ""},
		{"stages/stats/stats_test.go", "var more = 1\n", ""},
		{"sql/reports/norms-table6.sql", "LIMIT 1\n", ""},
		{"fetch/catalog/catalog.go", "var more = 1\n", ""},
		{"pipeline/run.go", "var more = 1\n", ""},
		{"stages/preprocess/preprocess.go", "var more = 1\n", "preprocess: code changed"},
		{"stages/stats/ranks.go", "var more = 1\n", "stats: code changed"},
		{"internal/analysis/learn/learn.go", "var more = 1\n", "order: code changed, score: code changed"},
	} {
		source.appended[tt.file] = tt.more
		var reran []string
		err := runStudy(t, path, s, Options{}, codehash.OfBuild("whichnorm", source, new(debug.BuildInfo)).Hash).Select(&reran,
			`SELECT DISTINCT stage || ': ' || reason FROM stage_runs WHERE NOT cached AND run = (SELECT max(id) FROM runs)`)
		if got := strings.Join(reran, ", "); err != nil || got != tt.want {
			t.Errorf("adding %q to %s reran %q, %v; want %q", tt.more, tt.file, got, err, tt.want)
		}
	}
}
