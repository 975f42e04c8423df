package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"whichnorm/internal/ingest/userfile"
)

// checkOutput refuses, before any work is done, a flag's path that cannot be written
// or that would replace an input or the database. An empty path passes.
func (a *app) checkOutput(flag, path string, inputs ...string) error {
	if path == "" {
		return nil
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return usageErrorf("%s %s: there is no folder %s; create it first", flag, path, filepath.Dir(path))
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return usageErrorf("%s %s is a folder; name a file", flag, path)
	}
	same := func(other string) bool { return sameFile(path, other) }
	if slices.ContainsFunc(inputs, same) {
		return usageErrorf("%s %s would overwrite the input; choose another name", flag, path)
	}
	if slices.ContainsFunc([]string{a.db, a.db + "-wal", a.db + "-shm", a.db + ".lock", a.db + ".blobs"}, same) {
		return usageErrorf("%s %s would overwrite the database; choose another name", flag, path)
	}
	return nil
}

// sameFile sees through links, and also compares files that do not exist yet.
func sameFile(path, other string) bool {
	info, err := os.Stat(path)
	otherInfo, otherErr := os.Stat(other)
	if other == userfile.Stdin {
		otherInfo, otherErr = os.Stdin.Stat()
	}
	if err == nil && otherErr == nil {
		return info.Mode().IsRegular() && os.SameFile(info, otherInfo)
	}
	folder, err := os.Stat(filepath.Dir(path))
	otherFolder, otherErr := os.Stat(filepath.Dir(other))
	return err == nil && otherErr == nil && os.SameFile(folder, otherFolder) && filepath.Base(path) == filepath.Base(other)
}

// writeOutput replaces a file only once write has succeeded.
func writeOutput(path string, write func(w io.Writer) error) (err error) {
	defer func() {
		if failure, ok := errors.AsType[*os.PathError](err); ok {
			err = fmt.Errorf("cannot write %s: %w", path, failure.Err) // Its own path is the temporary one.
		}
	}()
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // Such as a pipe.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return writeAndClose(file, write)
	}
	linked, _ := filepath.EvalSymlinks(path) // Empty for a new file.
	target := cmp.Or(linked, path)
	file, err := renameio.NewPendingFile(target, renameio.WithPermissions(0o666), renameio.WithExistingPermissions(), renameio.WithTempDir(filepath.Dir(target)))
	if err != nil {
		return err
	}
	// The library's own replacement waits for the disk, which can take longer than the search.
	if err = writeAndClose(file.File, write); err == nil {
		err = os.Rename(file.Name(), target)
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return err
}

func writeAndClose(file *os.File, write func(w io.Writer) error) error {
	out := bufio.NewWriter(file)
	return cmp.Or(write(out), out.Flush(), file.Close())
}
