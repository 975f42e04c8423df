package codehash

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var module = map[string]string{
	"build": "dep\texample.org/other\tv1.0.0\t\ndep\texample.org/used\tv1.0.0\t\nbuild\tvcs.revision=abc\n", // As debug.BuildInfo prints.
	"stage/stage.go": `// Package stage works.
package stage

import (
	"fmt"

	"m/maths"
)

//go:embed data/*.txt
var data embed.FS

func Run() { fmt.Println("a // b", maths.Two) } // Prints.
`,
	"stage/data/a.txt":    "one",
	"stage/stage_test.go": "package stage\n\nimport \"m/other\"\n",
	"maths/maths.go":      "//go:build amd64\n\npackage maths\n\nimport _ \"example.org/used/sub\"\n\nconst Two = 2\n",
	"maths/add.s":         "// Adds.\nTEXT ·add(SB), $0\n\tADDQ AX, BX // Here.\n\tRET\n",
	"other/other.go":      "package other\n\nconst Three = 3\n",
	"reports/best.sql":    "SELECT 1",
}

func hashOf(t *testing.T, files map[string]string) string {
	t.Helper()
	source := make(fstest.MapFS)
	for name, text := range files {
		source[name] = &fstest.MapFile{Data: []byte(text)}
	}
	build, err := debug.ParseBuildInfo(files["build"])
	if err != nil {
		t.Fatal(err)
	}
	hash, err := OfBuild("m", source, build).Hash("m/stage")
	if err != nil {
		t.Fatal(err)
	}
	return hash
}

func TestOnlyCodeCounts(t *testing.T) {
	for _, tt := range []struct {
		name, file, old, new string
		changes              bool
	}{
		{"a comment", "stage/stage.go", "Prints.", "Shows it.", false},
		{"blank lines", "stage/stage.go", "\nfunc", "\n\n/* Why. */\nfunc", false},
		{"a new file of comments", "stage/doc.go", "", "// More.\npackage stage\n", false},
		{"a test", "stage/stage_test.go", "m/other", "testing", false},
		{"a report", "reports/best.sql", "1", "2", false},
		{"a package that is not imported", "other/other.go", "3", "4", false},
		{"another commit", "build", "abc", "def", false},
		{"spacing", "stage/stage.go", ", maths.Two) }", ",\n\t\tmaths.Two ) }", false},
		{"an assembly comment", "maths/add.s", "// Here.", "// There.\n// And \"here\".", false},
		{"code", "stage/stage.go", "Println", "Print", true},
		{"a string like a comment", "stage/stage.go", "// b", "// c", true},
		{"an imported package", "maths/maths.go", "= 2", "= 3", true},
		{"a directive", "maths/maths.go", "amd64", "arm64", true},
		{"assembly", "maths/add.s", "ADDQ", "SUBQ", true},
		{"embedded data", "stage/data/a.txt", "one", "two", true},
		{"an imported module", "build", "used\tv1.0.0", "used\tv1.0.1", true},
		{"a module that is not used", "build", "other\tv1.0.0", "other\tv1.1.0", false},
		{"the language version", "build", "abc\n", "abc\nbuild\tDefaultGODEBUG=panicnil=1\n", true},
		{"a space in a string", "stage/stage.go", "a // b", "a  // b", true},
		{"a replaced module", "build", "\nbuild", "\n=>\texample.org/fork\tv1.0.0\t\nbuild", true},
	} {
		edited := maps.Clone(module)
		edited[tt.file] = strings.Replace(module[tt.file], tt.old, tt.new, 1)
		if edited[tt.file] == module[tt.file] {
			t.Fatalf("%s: nothing was edited", tt.name)
		}
		if changed := hashOf(t, edited) != hashOf(t, module); changed != tt.changes {
			t.Errorf("%s: the hash changed: %v, want %v", tt.name, changed, tt.changes)
		}
	}
}

func tokensOf(text []byte) (tokens []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		tokens = append(tokens, kind.String()+literal)
	}
	return tokens
}

// Two files with different tokens cannot strip to the same bytes if each keeps its tokens.
func TestStrippingKeepsEveryToken(t *testing.T) {
	texts := []string{"package p\nvar a = b - -c & ^d / *e < -f + 1 .g /* x\n*/ var s = `\\` + \"\\\"//\" + '\\'' + '\"'\nfunc f() { i++\n x := 1.\n a/**/b }\n"}
	module := os.DirFS("../../..")
	files, _ := fs.Glob(module, "internal/*/*.go")
	for _, file := range files {
		text, err := fs.ReadFile(module, file)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	for _, text := range texts {
		code := (&sourcePackage{imports: make(map[string]bool)}).appendGoCode(nil, []byte(text))
		if code != nil && !slices.Equal(tokensOf(code), tokensOf([]byte(text))) {
			t.Errorf("%.200s\nbecomes\n%.200s", text, code)
		}
	}
}

func BenchmarkHashSearch(b *testing.B) {
	for b.Loop() {
		if _, err := OfBuild("whichnorm", os.DirFS("../../.."), new(debug.BuildInfo)).Hash("whichnorm/stages/neighbors"); err != nil {
			b.Fatal(err)
		}
	}
}
