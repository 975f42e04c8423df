package cli

import (
	"io/fs"
	"os"
	"runtime/debug"
	"testing"

	"whichnorm/internal/cache/codehash"
	"whichnorm/internal/sys/sharedtest"
)

func TestEveryStageHashesAsItsCheckoutDoes(t *testing.T) {
	root := os.DirFS(sharedtest.Root(t))
	stages, err := fs.ReadDir(root, "stages")
	if err != nil {
		t.Fatal(err)
	}
	build, _ := debug.ReadBuildInfo()
	embedded, checkout := newHasher(), codehash.OfBuild("whichnorm", root, build)
	for _, stage := range stages {
		if !stage.IsDir() {
			continue
		}
		got, err := embedded.Hash("whichnorm/stages/" + stage.Name())
		if want, _ := checkout.Hash("whichnorm/stages/" + stage.Name()); err != nil || got != want {
			t.Errorf("%s: the embedded source gives %q, %v; the checkout gives %q", stage.Name(), got, err, want)
		}
	}
}
