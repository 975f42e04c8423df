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
	"reflect"
	"slices"
	"strings"

	"whichnorm/fetch"
	"whichnorm/internal/ingest/intake"
)

// DefaultSeed is the seed of a study that names none.
const DefaultSeed = 1

// ErrUnknown reports a name that is neither a built-in study nor a file.
var ErrUnknown = errors.New("no such study")

//go:embed builtin/*.toml
var builtin embed.FS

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
	Files    []File   `toml:"file"`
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

// files returns the study's own tables, less those to skip. Their paths start from
// the study file's folder, so that the study runs from anywhere.
func (s *Study) files(entries []fetch.Entry, skip []string) ([]File, error) {
	var files []File
	taken := make(map[string]bool)
	for _, entry := range entries {
		taken[entry.Name] = true
	}
	for i, file := range s.Files {
		if file.Path == "" {
			return nil, fmt.Errorf("[[file]] number %d has no path; add one, such as path = \"cells.csv\"", i+1)
		}
		if err := parseNamedValues(reflect.ValueOf(&file)); err != nil {
			return nil, fmt.Errorf("[[file]] %s: %w", file.Path, err)
		}
		name := file.DatasetName()
		if containsFold(skip, name) {
			continue
		}
		if taken[name] {
			return nil, fmt.Errorf("two data sets are named %s; give the [[file]] a name of its own", name)
		}
		for _, path := range []*string{&file.Path, &file.Labels} {
			if *path != "" && *path != intake.Stdin && !filepath.IsAbs(*path) {
				*path = filepath.Join(filepath.Dir(s.File), *path)
			}
		}
		files, taken[name] = append(files, file), true
	}
	return files, nil
}

// SetNames returns the names of all the study's data sets.
func (s *Study) SetNames() []string {
	names := slices.Clone(s.Datasets)
	for _, file := range s.Files {
		names = append(names, file.DatasetName())
	}
	return names
}
