package codehash

import (
	"runtime/debug"
	"testing"
	"testing/fstest"
)

func TestABuildsHashFollowsTheModulesThatAPackageUses(t *testing.T) {
	hash := func(comment string, deps ...*debug.Module) string {
		code := "package stage\n\nimport \"example.org/used/part\"\n\n//go:embed *.go\nvar Source embed.FS // " + comment
		source := Folders{"stage": fstest.MapFS{"stage.go": {Data: []byte(code)}}}
		hash, err := OfBuild("m", source, &debug.BuildInfo{Deps: deps}).Hash("m/stage")
		if err != nil {
			t.Fatal(err)
		}
		return hash
	}
	used := &debug.Module{Path: "example.org/used", Version: "v1.0.0"}
	before := hash("", used)
	if hash("A comment.", used, &debug.Module{Path: "example.org/other", Version: "v1.0.0"}) != before {
		t.Error("a comment or an unused module changed the hash")
	}
	if hash("", &debug.Module{Path: used.Path, Version: "v1.0.1"}) == before {
		t.Error("a new version left the hash as it was")
	}
	if hash("", &debug.Module{Path: used.Path, Version: used.Version, Replace: &debug.Module{Path: "example.org/fork"}}) == before {
		t.Error("a replacement left the hash as it was")
	}
}
