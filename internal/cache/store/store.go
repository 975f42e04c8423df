// Package store keeps runs, finished tasks, their outputs and their result rows
// in one SQLite file, with large outputs in a folder beside it.
//
// A task's rows, outputs and key commit in one transaction. Names live in run_tasks, which
// links a run to its tasks, and never in keys or result rows.
//
// The database is in WAL mode, so readers never wait. Under synchronous = NORMAL, the log is
// synced before its pages move to the file, and the file before the log is reused. So a
// power cut may lose the last tasks, but never half of one.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	_ "github.com/mattn/go-sqlite3" // The driver.

	"whichnorm/internal/sys/disk"
)

// ErrAbsent reports that nothing was ever stored at a path.
var ErrAbsent = errors.New("no results are stored there yet")

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db   *sqlx.DB
	path string
	mode fs.FileMode  // The database's, which the files beside it take too.
	lock *flock.Flock // Nil for a reader.

	background sync.WaitGroup // Syncs that overlap other work.
}

// private is the mode of a new store, which holds its users' data.
const private = 0o600

// busyTimeout, in milliseconds, outlasts any other command's transaction.
const busyTimeout = "_busy_timeout=600000"

// URI returns the SQLite address of a file, whatever characters its path holds.
// The options are a URL query, such as "mode=ro".
func URI(path, options string) string {
	return "file:" + url.PathEscape(path) + "?" + options
}

// Open opens a store for writing beside other writers, and creates or migrates it as
// needed. If it has to wait long, as for gc, it calls waiting once.
func Open(ctx context.Context, path string, waiting func()) (*Store, error) {
	return openWriter(ctx, path, false, waiting)
}

// OpenAlone is Open for the only writer: it waits for the others, and keeps them out.
func OpenAlone(ctx context.Context, path string, waiting func()) (*Store, error) {
	return openWriter(ctx, path, true, waiting)
}

func openWriter(ctx context.Context, path string, alone bool, waiting func()) (*Store, error) {
	s, err := connect(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, explainWriting(err))
	}
	s.lock = s.newLock(s.path + ".lock")
	if err := await(ctx, waiting, func() (bool, error) { return s.tryEntering(alone) }); err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	disk.CopyAccess(s.path, s.path+"-wal") // SQLite copies only the mode.
	return s, nil
}

// connect creates a missing database itself, since SQLite would let everyone read it.
func connect(path string) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	_, absent := os.Stat(path)
	if err := probe(path, os.O_CREATE); err != nil {
		return nil, err
	}
	if absent != nil {
		disk.Restrict(path)
	}
	s, err := locate(path)
	if err != nil {
		return nil, err
	}
	s.db, err = sqlx.Open("sqlite3", URI(s.path, "mode=rw&_txlock=immediate&_foreign_keys=1&_synchronous=NORMAL&_stmt_cache_size=32&"+busyTimeout))
	if err == nil {
		s.db.SetMaxOpenConns(1)
	}
	return s, err
}

// probe opens a database for writing, to see whether it can. It leaves alone one with
// a log, which may be in use: closing a file ends all of this process's locks on it.
func probe(path string, flags int) error {
	if hasLog(path) {
		if _, err := os.Stat(path); err == nil {
			return nil
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|flags, private)
	if err != nil {
		return err
	}
	return file.Close()
}

func hasLog(path string) bool {
	path, _ = filepath.EvalSymlinks(path)
	_, err := os.Stat(path + "-wal")
	return err == nil
}

// locate returns a store that is not connected yet. Its path is absolute and without
// links, so that all names of a database share one lock and one folder of blobs, and
// ":memory:" is a plain file name.
func locate(path string) (*Store, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if path, err = filepath.Abs(path); err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	return &Store{path: path, mode: info.Mode().Perm()}, err
}

// Close closes the database and gives up the lock.
func (s *Store) Close() error {
	s.background.Wait()
	err := s.db.Close()
	if s.lock != nil {
		err = errors.Join(err, s.Release())
	}
	return err
}

// Path returns the database's absolute path, with links resolved.
func (s *Store) Path() string { return s.path }

// transact commits all that work does, or none of it.
func (s *Store) transact(work func(tx *sqlx.Tx) error) error {
	tx, err := s.db.Beginx()
	if err != nil {
		return fault(err)
	}
	defer tx.Rollback()
	if err := work(tx); err != nil {
		return fault(err)
	}
	return fault(tx.Commit())
}
