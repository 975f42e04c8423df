// Package disk holds what Unix and Windows do differently with files.
//
// On Windows a file's mode does not say who may read it. Its access list does, and a new
// file inherits its folder's. So a caller gives a new file its mode, for Unix, and then
// calls Restrict or CopyAccess before it writes. A disk that keeps no such lists, as
// FAT keeps no modes, is no error.
package disk

import "github.com/rogpeppe/go-internal/robustio"

// Replace renames a file over another. On Windows it waits a moment for a program that
// has either of them open, such as a virus scanner.
func Replace(from, to string) error { return robustio.Rename(from, to) }
