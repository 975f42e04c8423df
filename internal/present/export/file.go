// Package export writes results to files, for users and their programs.
package export

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/disk"
)

// SameFile sees through links, and also compares files that do not exist yet.
func SameFile(path, other string) bool {
	info, err := os.Stat(path)
	otherInfo, otherErr := os.Stat(other)
	if other == intake.Stdin {
		otherInfo, otherErr = os.Stdin.Stat()
	}
	if err == nil && otherErr == nil {
		return info.Mode().IsRegular() && os.SameFile(info, otherInfo)
	}
	folder, err := os.Stat(filepath.Dir(path))
	otherFolder, otherErr := os.Stat(filepath.Dir(other))
	return err == nil && otherErr == nil && os.SameFile(folder, otherFolder) && filepath.Base(path) == filepath.Base(other)
}

// WriteFile replaces a file only once write has succeeded.
func WriteFile(path string, write func(w io.Writer) error) error { return replace(path, false, write) }

// WritePrivate is WriteFile for a file that only its owner may read, whoever could read the old one.
func WritePrivate(path string, write func(w io.Writer) error) error {
	return replace(path, true, write)
}

func replace(path string, private bool, write func(w io.Writer) error) (err error) {
	defer func() {
		if failure, ok := errors.AsType[*os.PathError](err); ok {
			err = fmt.Errorf("cannot write %s: %w", path, failure.Err) // Its own path is the temporary one.
		}
	}()
	old, absent := os.Stat(path)
	if absent == nil && !old.Mode().IsRegular() { // Such as a pipe.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return writeAndClose(file, write)
	}
	linked, _ := filepath.EvalSymlinks(path) // Empty for a new file.
	target, mode := cmp.Or(linked, path), os.FileMode(0o666)
	if private {
		mode = 0o600
	} else if absent == nil {
		mode = old.Mode().Perm()
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".whichnorm-"+rand.Text()), os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if absent == nil && !private {
		draft.Chmod(mode) // The umask may have narrowed it.
		disk.CopyAccess(target, draft.Name())
	}
	// It is not synced, since the wait for the disk can be longer than the search.
	if err := writeAndClose(draft, write); err != nil {
		return err
	}
	if err := disk.Replace(draft.Name(), target); err != nil {
		return fmt.Errorf("cannot replace %s: %w; close any program that has it open, or name another file", path, errors.Unwrap(err))
	}
	return nil
}

func writeAndClose(file *os.File, write func(w io.Writer) error) error {
	out := bufio.NewWriter(file)
	return cmp.Or(write(out), out.Flush(), file.Close())
}

// tableFormats are the formats in which a table can be saved.
var tableFormats = []render.Format{render.CSV, render.JSON, render.Markdown, render.LaTeX}

// Extension is in lower case.
func Extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// TableExtensions returns those of tableFormats, and then any others.
func TableExtensions(others ...string) (extensions []string) {
	for _, format := range tableFormats {
		extensions = append(extensions, format.Extension())
	}
	return append(extensions, others...)
}

// NamedFormat returns the format that a file's name asks for, and CSV if it asks for none.
func NamedFormat(path string) (format render.Format, named bool) {
	for _, format := range tableFormats {
		if Extension(path) == format.Extension() {
			return format, true
		}
	}
	return render.CSV, false
}

// Table is rows that are made as they are written, so that a large one takes no memory.
type Table struct {
	Columns []string
	Rows    iter.Seq[[]render.Cell] // It may reuse its slice.
}

// Write fails once ctx ends, so that a cut table never passes for a whole one.
func (t Table) Write(ctx context.Context, w io.Writer, format render.Format) error {
	rows := func(yield func([]render.Cell) bool) {
		t.Rows(func(row []render.Cell) bool { return ctx.Err() == nil && yield(row) })
	}
	return cmp.Or(render.Stream(w, format, t.Columns, rows), ctx.Err())
}

// Save writes the table as WriteFile does.
func (t Table) Save(ctx context.Context, path string, format render.Format) error {
	return WriteFile(path, func(w io.Writer) error { return t.Write(ctx, w, format) })
}
