// Package codehash fingerprints the code that a package runs, from the module's
// source, so that nobody has to bump a version when a stage changes.
package codehash

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Hasher hashes the packages of one module. It is safe for concurrent use.
type Hasher struct {
	source fs.FS
	mutex  sync.Mutex
	goMod  goMod
	hashes map[string]string
}

// New returns a hasher for the module whose go.mod is at the top of source. It
// reads nothing until it is asked for a hash.
func New(source fs.FS) *Hasher {
	return &Hasher{source: source, hashes: make(map[string]string)}
}

// Hash covers a package's tokens, directives, assembly and embedded files, the
// same of every package of the module that it imports, the versions of the other
// modules that these use, and the Go version. Comments, layout and tests do not count.
func (h *Hasher) Hash(importPath string) (string, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.goMod == nil {
		var err error
		if h.goMod, err = readGoMod(h.source); err != nil {
			return "", err
		}
	}
	return h.hash(importPath)
}

func (h *Hasher) hash(importPath string) (string, error) {
	if hash, ok := h.hashes[importPath]; ok {
		return hash, nil
	}
	dir, ours := strings.CutPrefix(importPath, h.goMod["module"][0]+"/")
	if !ours {
		return h.goMod.versions(importPath), nil
	}
	pkg, err := readPackage(h.source, dir)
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
	pkg.add("go", fmt.Append(nil, runtime.Version(), h.goMod["go"], h.goMod["godebug"]))
	sum := sha256.Sum256(pkg.parts)
	h.hashes[importPath] = hex.EncodeToString(sum[:])
	return h.hashes[importPath], nil
}
