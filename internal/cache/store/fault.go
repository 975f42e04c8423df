package store

import (
	"errors"

	"github.com/mattn/go-sqlite3"

	"whichnorm/internal/sys/disk"
)

// A Fault is an error of the disk or the file, and not of what was to be stored, so
// trying further tasks is useless.
type Fault struct{ cause error }

func (f *Fault) Unwrap() error { return f.cause }

func (f *Fault) Error() string {
	if advice := adviceOn(f.cause); advice != "" {
		return f.cause.Error() + "; " + advice
	}
	return f.cause.Error()
}

// fault wraps the errors of SQLite that are faults, and returns the others as they are.
func fault(err error) error {
	if adviceOn(err) != "" {
		return &Fault{err}
	}
	return err
}

func adviceOn(err error) string {
	cause, _ := errors.AsType[sqlite3.Error](err)
	switch code := cause.Code & 0xff; { // The driver's backups give an extended code.
	case code == sqlite3.ErrCorrupt:
		return "the database is damaged: restore it from a copy, or move it away and run again"
	case code == sqlite3.ErrFull || code == sqlite3.ErrIoErr || disk.NoRoom(err):
		return "the disk may be full: finished work is stored, so make room ('whichnorm gc' may help) and run the same command again"
	}
	return ""
}
