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
	source   fs.FS
	mutex    sync.Mutex
	module   string
	required string // The digest of the other modules' versions.
	hashes   map[string]string
}

// New returns a hasher for the module whose go.mod is at the top of source. It
// reads nothing until it is asked for a hash.
func New(source fs.FS) *Hasher {
	return &Hasher{source: source, hashes: make(map[string]string)}
}

// Hash covers a package's tokens, directives, assembly and embedded files, the
// same of every package of the module that it imports, the versions of all
// required modules, and the Go version. Comments, layout and tests do
// not count.
func (h *Hasher) Hash(importPath string) (string, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.required == "" {
		if err := h.readGoMod(); err != nil {
			return "", err
		}
	}
	return h.hash(importPath)
}

func (h *Hasher) hash(importPath string) (string, error) {
	if hash, ok := h.hashes[importPath]; ok {
		return hash, nil
	}
	dir, ours := strings.CutPrefix(importPath, h.module+"/")
	if !ours {
		return h.required, nil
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
	pkg.add("go", []byte(runtime.Version()))
	sum := sha256.Sum256(pkg.parts)
	h.hashes[importPath] = hex.EncodeToString(sum[:])
	return h.hashes[importPath], nil
}

// readGoMod takes the module's name, and one digest of all that it requires: go.mod
// does not say which of those modules import each other.
func (h *Hasher) readGoMod() error {
	text, err := fs.ReadFile(h.source, "go.mod")
	if err != nil {
		return err
	}
	var required []byte
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(strings.TrimPrefix(line, "require "))
		if len(words) == 2 && words[0] == "module" {
			h.module = words[1]
		} else if len(words) >= 2 {
			required = fmt.Appendln(required, words)
		}
	}
	h.required = fmt.Sprintf("%x", sha256.Sum256(required))
	return nil
}
