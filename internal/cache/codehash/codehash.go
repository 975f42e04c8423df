// Package codehash fingerprints the code that a package runs, from the module's
// source, so that nobody has to bump a version when a stage changes.
package codehash

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// Hasher hashes the packages of one module. It is safe for concurrent use.
type Hasher struct {
	module   string
	source   fs.FS
	versions moduleVersions
	godebug  string // The defaults that follow from the module's language version.

	mutex  sync.Mutex
	hashes map[string]string
	// One file at a time, as it is and stripped. Fresh memory for each would take as long as the rest.
	text bytes.Buffer
	code []byte
}

// OfBuild returns a hasher for the source that a program was built from. The
// versions of other modules come from the build's own record. It reads nothing
// until it is asked for a hash.
func OfBuild(module string, source fs.FS, build *debug.BuildInfo) *Hasher {
	h := &Hasher{module: module, source: source, versions: make(moduleVersions), hashes: make(map[string]string)}
	for _, dep := range build.Deps {
		h.versions[dep.Path] = []string{dep.Version}
		if r := dep.Replace; r != nil {
			h.versions[dep.Path] = []string{r.Path, r.Version}
		}
	}
	for _, setting := range build.Settings {
		if setting.Key == "DefaultGODEBUG" {
			h.godebug = setting.Value
		}
	}
	return h
}

// Hash covers a package's tokens, directives, assembly and embedded files, the
// same of every package of the module that it imports, the versions of the other
// modules that these use, and the Go version. Comments, layout and tests do not count.
func (h *Hasher) Hash(importPath string) (string, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.hash(importPath)
}

func (h *Hasher) hash(importPath string) (string, error) {
	if hash, ok := h.hashes[importPath]; ok {
		return hash, nil
	}
	dir, ours := strings.CutPrefix(importPath, h.module+"/")
	if !ours {
		return h.versions.usedBy(importPath), nil
	}
	pkg, err := h.readPackage(dir)
	if err != nil {
		return "", fmt.Errorf("hashing the code of %s: %w", importPath, err)
	}
	for _, imported := range slices.Sorted(maps.Keys(pkg.imports)) {
		hash, err := h.hash(imported)
		if err != nil {
			return "", err
		}
		pkg.add(imported, []byte(hash))
	}
	pkg.add("go", []byte(runtime.Version()+" "+h.godebug))
	sum := sha256.Sum256(pkg.parts)
	h.hashes[importPath] = hex.EncodeToString(sum[:])
	return h.hashes[importPath], nil
}
