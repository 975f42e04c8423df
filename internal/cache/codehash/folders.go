package codehash

import (
	"io/fs"
	"strings"
)

// Folders is a module's source in parts: each top folder's files, by its name.
type Folders map[string]fs.FS

// Open takes a path from the top of the module.
func (f Folders) Open(name string) (fs.File, error) {
	top, _, _ := strings.Cut(name, "/")
	if f[top] == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return f[top].Open(strings.TrimPrefix(strings.Replace(name, top, ".", 1), "./"))
}
