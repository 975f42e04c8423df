package whichnorm

import (
	"bytes"
	"cmp"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/cache/codehash"
)

// goList returns the words that a template gives for each package, by the package's path.
func goList(t *testing.T, template string, args ...string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", slices.Concat([]string{"list", "-deps", "-f", "{{.ImportPath}} " + template}, args, []string{"./stages/..."})...).Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := make(map[string][]string)
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

// hasherWith hashes the checkout as if it were built with what a go.mod requires.
func hasherWith(goMod []byte) *codehash.Hasher {
	var build debug.BuildInfo
	for line := range strings.Lines(string(goMod)) {
		if words := strings.Fields(line); len(words) >= 2 && strings.HasPrefix(words[1], "v") {
			build.Deps = append(build.Deps, &debug.Module{Path: words[0], Version: words[1]})
		}
	}
	return codehash.OfBuild("whichnorm", os.DirFS("."), &build)
}

func TestAStagesHashFollowsTheModulesThatItUses(t *testing.T) {
	moduleOf, imports := goList(t, "{{with .Module}}{{.Path}}{{end}}"), goList(t, `{{join .Deps " "}}`)
	goMod, _ := os.ReadFile("go.mod")
	before := hasherWith(goMod)
	for line := range bytes.Lines(goMod) {
		words := strings.Fields(string(line))
		if len(words) < 2 || !strings.HasPrefix(words[1], "v") {
			continue
		}
		after := hasherWith(bytes.Replace(goMod, line, []byte(words[0]+" v99.0.0\n"), 1))
		for stage, all := range imports {
			if !within(stage, "whichnorm/stages") {
				continue
			}
			was, _ := before.Hash(stage)
			is, err := after.Hash(stage)
			uses := slices.ContainsFunc(all, func(pkg string) bool { return slices.Contains(moduleOf[pkg], words[0]) })
			// Hashes cover every processor's files, and some import x/sys where this one's do not.
			if changed := is != was; err != nil || changed != uses && (uses || words[0] != "golang.org/x/sys") {
				t.Errorf("%s uses %s: %v, but its hash follows it: %v (error %v); see moduleImports in internal/cache/codehash", stage, words[0], uses, changed, err)
			}
		}
	}
}

// outsideKeys lists the fields that cannot change a stored result, each with the reason.
var outsideKeys = map[string]string{
	"fetch.Spec.Mirror":        "the pin makes every copy the same",
	"fetch.Entry.Name":         "for errors",
	"fetch.Entry.Embedded":     "the pin identifies it",
	"load.File.Path":           "for errors",
	"load.File.LabelPath":      "for errors",
	"load.File.Unreadable":     "the task then fails",
	"rank.Spec.Path":           "for errors",
	"dissimilarity.Spec.Path":  "for errors",
	"tokenize.Spec.File":       "for errors",
	"stylometry.Options.Words": "the stage sets it from its input",
	"knn.Shard.local":          "a layout that another machine makes again",
}

// spelledInFull lists the types that write their own JSON, which their tests read back.
var spelledInFull = []string{"metric.Distance"}

func TestEveryFieldOfEverySpecReachesItsKey(t *testing.T) {
	exports := goList(t, "{{.Export}}", "-export")
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path][0]) })
	specs := 0
	for path := range exports {
		if !within(path, "whichnorm/stages") {
			continue
		}
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if spec, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && hasMethod(spec.Type(), "Stage") {
				specs++
				checkEncoded(t, spec.Type(), false, make(map[string]bool))
			}
		}
	}
	if specs < 30 {
		t.Errorf("only %d specs were found", specs)
	}
}

func hasMethod(of types.Type, name string) bool {
	return types.NewMethodSet(types.NewPointer(of)).Lookup(nil, name) != nil
}

// checkEncoded fails for each part of a type that neither JSON nor task.Inputs would see.
// taken holds the names in the JSON object that an embedded struct shares.
func checkEncoded(t *testing.T, of types.Type, inMap bool, taken map[string]bool) {
	name := types.TypeString(of, (*types.Package).Name)
	if strings.HasPrefix(name, "task.Input[") {
		if inMap {
			t.Errorf("a %s in a map is no input", name)
		}
		return
	}
	if hasMethod(of, "MarshalJSON") || hasMethod(of, "MarshalText") {
		if !slices.Contains(spelledInFull, name) {
			t.Errorf("%s encodes itself, and may leave a field out", name)
		}
		return
	}
	switch shape := of.Underlying().(type) {
	case *types.Basic:
	case *types.Map:
		checkEncoded(t, shape.Elem(), true, make(map[string]bool))
	case *types.Struct:
		for i := range shape.NumFields() {
			field := shape.Field(i)
			tag, _, _ := strings.Cut(reflect.StructTag(shape.Tag(i)).Get("json"), ",")
			key := cmp.Or(tag, field.Name())
			_, isStruct := field.Type().Underlying().(*types.Struct)
			switch {
			case outsideKeys[name+"."+field.Name()] != "":
			case field.Embedded() && isStruct && tag == "":
				checkEncoded(t, field.Type(), inMap, taken)
			case tag == "-" || !field.Exported() || taken[key]:
				t.Errorf("%s.%s may not reach the key: it is left out, unexported or hidden by a namesake", name, field.Name())
			default:
				taken[key] = true
				checkEncoded(t, field.Type(), inMap, make(map[string]bool))
			}
		}
	case interface{ Elem() types.Type }:
		checkEncoded(t, shape.Elem(), inMap, make(map[string]bool))
	default:
		t.Errorf("the JSON of a %s does not tell its type", name)
	}
}
