// Package study reads study files and turns them into graphs of tasks. Each
// analysis is one file here, which registers its section of the TOML.
package study

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// DefaultSeed is the seed of a study that names none.
const DefaultSeed = 1

// ErrUnknown reports a name that is neither a built-in study nor a file.
var ErrUnknown = errors.New("no such study")

//go:embed builtin/*.toml
var builtin embed.FS

// Study is a study file.
type Study struct {
	Header
	File     string // As the user named it.
	Text     []byte
	sections []namedSection
}

// Header holds the keys that belong to no section.
type Header struct {
	Name     string   `toml:"name"` // By default the file's, without its extension.
	Seed     uint64   `toml:"seed"`
	Datasets []string `toml:"datasets"`
	Reports  []string `toml:"reports"` // Printed after a run.
}

// Builtin returns the names of the built-in studies.
func Builtin() []string {
	files, _ := fs.Glob(builtin, "builtin/*.toml") // The pattern is well formed.
	for i, file := range files {
		files[i] = baseName(file)
	}
	return files
}

func baseName(file string) string {
	return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
}

// Load reads the built-in study of that name, or else the file.
func Load(nameOrFile string) (*Study, error) {
	text, err := builtin.ReadFile("builtin/" + nameOrFile + ".toml")
	if err != nil {
		text, err = os.ReadFile(nameOrFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; name a TOML file, or one of %s", nameOrFile, ErrUnknown, strings.Join(Builtin(), ", "))
	}
	if err != nil {
		return nil, err
	}
	return Parse(nameOrFile, text)
}
