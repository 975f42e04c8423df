// Package texts reads a folder of texts, or a table of their frequencies, and tells who wrote each.
package texts

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/analysis/stylometry/tokens"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// Library is a user's texts: the rows of a ready table, files, or both.
type Library struct {
	Name   string
	Titles []stylometry.Title // Of the rows of Table, and then of Files.
	Table  *matrix.Dense
	Words  []string
	Files  []File
	Paths  []string // Of every file that was read.
	Notes  []string

	folders []fs.FileInfo     // Every folder that was searched.
	names   map[string]bool   // Those given to known files.
	skipped []string          // The files that are no texts.
	spelt   map[string]string // Each author's first spelling, by its lower case.
}

// File is a text's bytes. No two of a library have one path.
type File struct {
	Path  string
	Bytes []byte
}

// Read reads a folder or a table of known texts, and the unknown ones.
func Read(source string, unknown []string) (*Library, error) {
	absolute, err := filepath.Abs(source)
	if err != nil {
		return nil, err
	}
	l := &Library{Name: filepath.Base(absolute), spelt: make(map[string]string), names: make(map[string]bool)}
	info, err := os.Stat(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a folder of texts, or a table of frequencies", source, errors.Unwrap(err))
	}
	var unknownPaths, knownPaths []string
	if info.IsDir() {
		knownPaths, err = l.findTexts(source)
	} else {
		err = l.addTable(source)
	}
	for _, path := range unknown {
		if err == nil {
			unknownPaths, err = l.findUnknown(unknownPaths, path)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, path := range unknownPaths {
		if err := l.addUnknown(path); err != nil {
			return nil, err
		}
	}
	for _, path := range knownPaths {
		// The same file by another path, or a copy of it, is held out by its words.
		if slices.Contains(unknownPaths, path) {
			l.Notes = append(l.Notes, path+" is one of the unknown texts, so it is held out of the known ones")
		} else if err := l.addFile(path, l.titleOf(source, path)); err != nil {
			return nil, err
		}
	}
	if len(l.skipped) > 0 {
		l.Notes = append(l.Notes, "left out, as no .txt file of an author: "+stylometry.Some(slices.Compact(slices.Sorted(slices.Values(l.skipped)))))
	}
	return l, nil
}

// notTexts are the names of .txt files that people and stylo leave beside texts.
var notTexts = []string{"readme", "license", "licence", "wordlist", "table_with_frequencies", "stylo_config", "classify_config"}

func isTextName(path string) bool {
	stem, isText := strings.CutSuffix(strings.ToLower(filepath.Base(path)), ".txt")
	return isText && !slices.Contains(notTexts, stem)
}

// WouldRead reports whether a file saved at path would be one of the texts next time.
func (l *Library) WouldRead(path string) bool {
	target, err := os.Stat(filepath.Dir(path))
	return err == nil && isTextName(path) && slices.ContainsFunc(l.folders, func(folder fs.FileInfo) bool { return os.SameFile(folder, target) })
}

// findTexts returns the .txt files under a folder, and refuses one without any.
func (l *Library) findTexts(dir string) ([]string, error) {
	paths, err := l.walk(dir, nil)
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s holds no .txt file; save each text as plain text, in a file named Author_Title.txt", dir)
	}
	return paths, err
}

// walk follows links, except those that lead back to a folder above.
func (l *Library) walk(path string, above []fs.FileInfo) (paths []string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		if !isTextName(path) || err == nil && !info.Mode().IsRegular() {
			l.skipped = append(l.skipped, path)
			return nil, nil
		}
		return []string{path}, err
	}
	if slices.ContainsFunc(above, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }) {
		return nil, nil
	}
	l.folders = append(l.folders, info)
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if name := entry.Name(); err == nil && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "~$") {
			var found []string
			found, err = l.walk(filepath.Join(path, name), append(above, info))
			paths = append(paths, found...)
		}
	}
	return paths, err
}

// findUnknown adds the files that one name of unknown texts stands for, or marks a text of the table.
func (l *Library) findUnknown(paths []string, name string) ([]string, error) {
	found := []string{filepath.Clean(name)}
	info, err := os.Stat(name)
	switch {
	case err != nil && l.holdOut(norm.NFC.String(name)):
		return paths, nil
	case err != nil && l.Table != nil:
		return nil, fmt.Errorf("%s is neither a file nor a text of the table; name a file, or one of %s",
			option.Unknown.With(name), stylometry.Some(slices.Compact(Names(l.Titles))))
	case err != nil:
		return nil, fmt.Errorf("%s: %w; name a text, or a folder of texts", option.Unknown.With(name), errors.Unwrap(err))
	case info.IsDir():
		found, err = l.findTexts(name)
	}
	return append(paths, slices.DeleteFunc(found, func(path string) bool { return slices.Contains(paths, path) })...), err
}

// addUnknown takes a text from the table where it has one of that name, since that
// row was counted as the known ones were.
func (l *Library) addUnknown(path string) error {
	name := textName(filepath.Base(path))
	if l.holdOut(name) {
		return nil
	}
	if slices.ContainsFunc(l.Titles, func(t stylometry.Title) bool { return t.Name == name }) {
		name = filepath.ToSlash(path)
	}
	if err := l.addFile(path, stylometry.Title{Name: name, File: filepath.Base(path)}); err != nil || l.Table == nil {
		return err
	}
	return l.checkAgainstTable(l.Files[len(l.Files)-1])
}

func textName(file string) string {
	return norm.NFC.String(strings.TrimSuffix(file, filepath.Ext(file)))
}

func Names(titles []stylometry.Title) []string {
	return lists.Map(titles, func(t stylometry.Title) string { return t.Name })
}

// titleOf takes the author from the text's top folder under dir or else from its
// name. The text's name starts with its author either way, as stylo needs.
func (l *Library) titleOf(dir, path string) stylometry.Title {
	relative, _ := filepath.Rel(dir, path) // The path was made from dir.
	folder, name, inFolder := strings.Cut(textName(filepath.ToSlash(relative)), "/")
	var title stylometry.Title
	if inFolder {
		prefix := strings.ReplaceAll(folder, "_", "-") + "_"
		title = stylometry.Title{Name: prefix + strings.TrimPrefix(name, prefix), Author: l.author(folder)}
	} else {
		title = l.named(folder)
	}
	// A table would make one text of two with one name, such as Ann/One and Ann/Ann_One.
	for plain, n := title.Name, 2; l.names[title.Name]; n++ {
		title.Name = fmt.Sprintf("%s (%d)", plain, n)
	}
	l.names[title.Name], title.File = true, relative
	return title
}

// named takes the author from first_last_-_title, First Last - Title or Author_Title.
func (l *Library) named(name string) stylometry.Title {
	author, _, found := strings.Cut(name, "_-_")
	if !found {
		author, _, _ = strings.Cut(table.ClassesOfNames([]string{name})[0], " - ")
	}
	return stylometry.Title{Name: name, Author: l.author(cmp.Or(strings.TrimSpace(author), name))}
}

// author makes one author of names that differ only in letter case.
func (l *Library) author(name string) string {
	lower := strings.ToLower(name)
	l.spelt[lower] = cmp.Or(l.spelt[lower], name)
	return l.spelt[lower]
}

func (l *Library) addFile(path string, title stylometry.Title) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size() > tokens.MaxBytes {
		return fmt.Errorf("%s is past the limit of %d MiB for one text; use a part of it", path, tokens.MaxBytes>>20)
	}
	data, err := os.ReadFile(path)
	l.Paths, l.Titles, l.Files = append(l.Paths, path), append(l.Titles, title), append(l.Files, File{Path: path, Bytes: data})
	return err
}
