//go:build unix

package disk

import (
	"errors"
	"syscall"
)

// Restrict leaves a file to the current user alone.
func Restrict(path string) {}

// CopyAccess opens a file to the same users as its model.
func CopyAccess(model, path string) {}

// InUse reports a refusal that lasts only while another program has the file open.
func InUse(error) bool { return false }

// NoRoom reports a full disk, a spent quota or a limit on the size of files.
func NoRoom(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}
