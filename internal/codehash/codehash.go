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
	versions map[string]string // Of the required modules.
	hashes   map[string]string
}

// New returns a hasher for the module whose go.mod is at the top of source. It
// reads nothing until it is asked for a hash.
func New(source fs.FS) *Hasher {
	return &Hasher{source: source, hashes: make(map[string]string)}
}

// Hash covers a package's tokens, directives, assembly and embedded files, the
// same of every package of the module that it imports, the versions of the other
// modules that they import, and the Go version. Comments, layout and tests do
// not count.
func (h *Hasher) Hash(importPath string) (string, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.versions == nil {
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
		return h.versionOf(importPath), nil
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

// versionOf returns the version of the module that holds a package, which is
// empty for the standard library.
func (h *Hasher) versionOf(importPath string) string {
	for {
		slash := strings.LastIndexByte(importPath, '/')
		if version, ok := h.versions[importPath]; ok || slash < 0 {
			return version
		}
		importPath = importPath[:slash]
	}
}

func (h *Hasher) readGoMod() error {
	text, err := fs.ReadFile(h.source, "go.mod")
	if err != nil {
		return err
	}
	h.versions = make(map[string]string)
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(strings.TrimPrefix(strings.TrimPrefix(line, "require "), "replace "))
		if len(words) == 2 && words[0] == "module" {
			h.module = words[1]
		} else if len(words) >= 2 {
			h.versions[words[0]] += strings.Join(words[1:], " ") // A replacement adds to it.
		}
	}
	return nil
}
