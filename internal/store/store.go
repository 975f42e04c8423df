// Package store keeps runs, finished tasks, their outputs and their result rows
// in one SQLite file, with large outputs in a folder beside it.
package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	_ "github.com/mattn/go-sqlite3" // The driver.
)

// ErrAbsent reports that nothing was ever stored at a path.
var ErrAbsent = errors.New("no results are stored there yet")

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db   *sqlx.DB
	path string
	lock *flock.Flock // Nil for a reader.

	background sync.WaitGroup // Syncs that overlap other work.
}

// URI returns the SQLite address of a file, whatever characters its path holds.
// The options are a URL query, such as "mode=ro".
func URI(path, options string) string {
	return "file:" + url.PathEscape(path) + "?" + options
}

// Open opens a store for writing, and creates or migrates it as needed. If
// another process is writing, it calls waiting and then waits for its turn.
func Open(ctx context.Context, path string, waiting func()) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, fmt.Errorf("%w; choose another place with --db", err)
	}
	s, err := connect(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// The version is read before locking too, to leave no lock beside a stranger.
	if _, err = s.version(); err == nil {
		if err = s.acquire(ctx, waiting); err == nil {
			err = s.migrate()
		}
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// busyTimeout, in milliseconds, outlasts any other command's transaction.
const busyTimeout = "_busy_timeout=600000"

// connect creates a missing database itself, since SQLite would let everyone read it.
// Its log takes the same mode.
func connect(path string) (*Store, error) {
	if _, err := os.Stat(path); err != nil {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return nil, fmt.Errorf("cannot create the database: %w; choose another place with --db", errors.Unwrap(err))
		}
		file.Close()
	}
	path, err := resolve(path)
	if err != nil {
		return nil, err
	}
	return newStore(path, sqlx.MustOpen("sqlite3", URI(path, "mode=rw&_txlock=immediate&_foreign_keys=1&_synchronous=NORMAL&_stmt_cache_size=32&"+busyTimeout)))
}

func newStore(path string, db *sqlx.DB) (s *Store, err error) {
	db.SetMaxOpenConns(1)
	if path, err = resolve(path); err != nil {
		db.Close()
		return nil, err
	}
	return &Store{db: db, path: path}, nil
}

func (s *Store) acquire(ctx context.Context, waiting func()) error {
	s.lock = flock.New(s.path+".lock", flock.SetPermissions(0o666))
	locked, err := s.lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = s.lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	return err
}

// Close closes the database and lets the next writer in.
func (s *Store) Close() error {
	s.background.Wait()
	err := s.db.Close()
	if s.lock != nil {
		err = errors.Join(err, s.lock.Unlock())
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
