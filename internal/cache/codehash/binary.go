package codehash

import (
	"io/fs"
	"runtime/debug"
	"strings"
)

// Folders is a module's source in parts: each top folder's files, by its name.
type Folders map[string]fs.FS

// Open takes a path from the top of the module.
func (f Folders) Open(name string) (fs.File, error) {
	top, _, _ := strings.Cut(name, "/")
	if f[top] == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return f[top].Open(strings.TrimPrefix(strings.Replace(name, top, ".", 1), "./"))
}

// OfBuild returns a hasher for the source that a program was built from. The
// versions of other modules come from the build's own record, not from go.mod.
func OfBuild(module string, source fs.FS, build *debug.BuildInfo) *Hasher {
	h := New(source)
	h.goMod = goMod{"module": {module}}
	for _, dep := range build.Deps {
		h.goMod[dep.Path] = []string{dep.Version}
		if r := dep.Replace; r != nil {
			h.goMod[dep.Path] = []string{r.Path, r.Version}
		}
	}
	for _, setting := range build.Settings {
		if setting.Key == "DefaultGODEBUG" {
			h.goMod["godebug"] = []string{setting.Value}
		}
	}
	return h
}
