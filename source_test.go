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

func within(pkg string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return pkg == tree || strings.HasPrefix(pkg, tree+"/") })
}

// mayImport holds the rule that imports point down. Packages are named by folder.
func mayImport(pkg, imported string) bool {
	switch {
	case within(pkg, "cmd", "internal/cli"):
		return true
	case imported == "." || within(imported, "cmd", "internal/cli"):
		return false
	case within(pkg, "study"):
		return true
	case within(pkg, "pipeline/task"):
		return within(imported, "pipeline/task")
	case within(pkg, "pipeline"):
		return within(imported, "pipeline", "internal/cache/store")
	case within(pkg, "internal/cache/store"):
		return within(imported, "internal/cache/store", "pipeline/task", "migrations", "sql/views", "internal/sys/option")
	case within(pkg, "stages"):
		stage := strings.Join(strings.Split(pkg, "/")[:2], "/")
		// A catalog entry is a parameter, so the catalog must stay out of code hashes.
		return within(imported, stage, "pipeline/task", "internal", "fetch") && !within(imported, "internal/cache/store", "fetch/catalog")
	}
	return !within(imported, "study", "stages", "pipeline")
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
