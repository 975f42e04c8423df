package whichnorm

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders from the top down. A package imports only from its own
// and from those below it. "." is the public package.
var layers = []string{
	"bench", "cmd", "internal/cli", "internal/present", "study", "pipeline", "internal/cache", "sql", "migrations",
	"stages", "pipeline/task", "fetch", "internal/ingest", ".",
	"internal/analysis", "internal/eval", "internal/search", "internal/data", "internal/numeric", "internal/sys",
}

func within(pkg string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return pkg == tree || strings.HasPrefix(pkg, tree+"/") })
}

// layerOf returns the place of the innermost folder that holds a package, or -1.
func layerOf(pkg string) int {
	for ; !slices.Contains(layers, pkg); pkg = path.Dir(pkg) {
		if path.Dir(pkg) == "." {
			return -1
		}
	}
	return slices.Index(layers, pkg)
}

func mayImport(pkg, imported string) bool {
	switch {
	case imported == "internal": // It only embeds the source, for the code hash.
		return pkg == "internal/cli"
	case imported == ".":
		return within(pkg, "cmd", "bench")
	case within(pkg, "pipeline", "internal/cache"): // They know nothing about distances.
		if !within(imported, "pipeline", "internal/cache", "internal/sys", "sql/views", "migrations") {
			return false
		}
	case within(pkg, "stages") && within(imported, "stages", "fetch/catalog"):
		// A stage's code hash covers its imports, and a catalog entry is a parameter.
		return within(imported, pkg)
	}
	return layerOf(pkg) >= 0 && layerOf(pkg) <= layerOf(imported)
}

func TestTheRulesOnImports(t *testing.T) {
	for _, pair := range [][2]string{
		{"internal/analysis/stylometry", "internal/ingest/table"}, {".", "internal/cache/store"}, {"stages/score", "stages/load"},
		{"stages/score", "pipeline"}, {"pipeline", "internal/search/knn"}, {"internal/unlisted", "internal/sys/cpu"},
	} {
		if mayImport(pair[0], pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (name == "tools" || name == ".git" || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if within(imported, "whichnorm") && !mayImport(path.Dir(name), path.Clean("."+strings.TrimPrefix(imported, "whichnorm"))) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
