package codehash

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io/fs"
	"path"
	"strings"
)

// sourcePackage is one package's own share of a hash.
type sourcePackage struct {
	parts   []byte // Names, each with the digest of its content.
	imports map[string]bool
	embeds  []string
}

func (p *sourcePackage) add(name string, content []byte) {
	sum := sha256.Sum256(content)
	p.parts = append(append(append(p.parts, name...), 0), sum[:]...)
}

// readPackage ignores build constraints: every path gives the same results, so
// the builds for all processors share one cache.
func (h *Hasher) readPackage(dir string) (*sourcePackage, error) {
	source := h.source
	entries, err := fs.ReadDir(source, dir)
	if err != nil {
		return nil, err
	}
	pkg := &sourcePackage{imports: make(map[string]bool)}
	for _, entry := range entries {
		name, extension := entry.Name(), path.Ext(entry.Name())
		if strings.HasSuffix(name, "_test.go") || extension != ".go" && extension != ".s" && extension != ".h" {
			continue
		}
		text, err := h.read(path.Join(dir, name))
		if err != nil {
			return nil, err
		}
		if extension != ".go" && strings.HasPrefix(name, "generated_") {
			pkg.add(name, text) // It is long, and nobody edits its comments.
		} else if extension != ".go" {
			pkg.add(name, assemblyCode(text))
		} else if h.code = pkg.appendGoCode(h.code[:0], text); len(h.code) > 0 {
			pkg.add(name, h.code)
		}
	}
	for _, pattern := range pkg.embeds {
		if pattern == "*.go" {
			continue // The package's own source, which is hashed as code.
		}
		if err := pkg.addEmbedded(source, path.Join(dir, strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"))); err != nil {
			return nil, err
		}
	}
	return pkg, nil
}

// read returns a file's text, which lasts until the next call.
func (h *Hasher) read(name string) ([]byte, error) {
	file, err := h.source.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	h.text.Reset()
	_, err = h.text.ReadFrom(file)
	return h.text.Bytes(), err
}

// assemblyCode drops blank lines, indentation and line comments, in place.
func assemblyCode(text []byte) []byte {
	code := text[:0]
	for line := range bytes.Lines(text) {
		if !bytes.HasPrefix(line, []byte("//go:")) && !bytes.ContainsRune(line, '"') {
			line, _, _ = bytes.Cut(line, []byte("//"))
		}
		line = bytes.TrimSpace(line)
		if len(line) > 0 && (!bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("//go:"))) {
			code = append(append(code, line...), '\n')
		}
	}
	return code
}

func (p *sourcePackage) addEmbedded(source fs.FS, pattern string) error {
	matches, err := fs.Glob(source, pattern)
	if len(matches) == 0 {
		return errors.Join(err, errors.New("the source lacks the embedded "+pattern))
	}
	for _, match := range matches {
		err := fs.WalkDir(source, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(source, name)
			p.add(name, content)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
