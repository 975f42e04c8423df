package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/mattn/go-sqlite3"

	"whichnorm/internal/sys/disk"
	"whichnorm/internal/sys/option"
)

// Writers share the lock PATH.lock, and SQLite orders their transactions. Only gc and a
// migration hold it alone. Readers take no lock.

// patience is how long a wait goes unmentioned, as for a command that creates the store.
var patience = time.Second

// These come between the database's name and a command's digest, or a run's number, in
// the names of the locks that last only as long as a command.
const (
	turnInfix = ".lock-"
	runInfix  = turnInfix + "run-"
)

// newLock opens its file for writing, which NFS asks of an exclusive lock.
func (s *Store) newLock(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(s.mode))
}

// await calls try until it succeeds, and waiting once if that takes long.
func await(ctx context.Context, waiting func(), try func() (bool, error)) error {
	notice := time.After(patience)
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-notice:
			waiting()
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// tryEntering takes the lock, and brings the schema up to date. It reads the version
// first, to leave no lock beside a stranger, and at each try, since the writer that it
// waits for may be migrating and then go on for hours.
func (s *Store) tryEntering(alone bool) (entered bool, err error) {
	version, err := s.version()
	if err != nil {
		return false, err
	}
	var outdated bool
	if err := s.withConn(func(conn *sqlite3.SQLiteConn) (err error) { outdated, err = isOutdated(conn); return }); err != nil {
		return false, err
	}
	var journal string // A copy made with VACUUM INTO has no log.
	if err := s.db.Get(&journal, `PRAGMA journal_mode`); err != nil {
		return false, fault(err)
	}
	if alone || version == 0 || outdated || journal != "wal" {
		if locked, err := s.lock.TryLock(); !locked {
			return false, explainWriting(err)
		}
		if err := s.migrate(); err != nil || alone {
			return true, err
		}
		if err := s.lock.Unlock(); err != nil {
			return false, err
		}
	}
	if locked, err := s.lock.TryRLock(); !locked {
		return false, explainWriting(err)
	}
	return true, nil
}

// Release lets gc in while the store stays open for reading. Commit takes the lock again.
func (s *Store) Release() error { return s.lock.Unlock() }

// A Turn keeps the same command from doing the same work twice at once.
type Turn struct {
	Work Digest // Of the command.
	lock *flock.Flock
}

// TakeTurn waits until no other process has the turn for this call of a study.
func (s *Store) TakeTurn(ctx context.Context, study Study, call Call, waiting func()) (Turn, error) {
	work := Sum(fmt.Appendf(nil, "%q %q", study, call.Arguments))[:16]
	lock := s.newLock(s.path + turnInfix + string(work))
	return Turn{work, lock}, await(ctx, waiting, func() (bool, error) {
		if locked, err := lock.TryLock(); disk.InUse(err) { // The last holder is removing it.
			return false, nil
		} else if !locked {
			return false, fault(err)
		}
		// The last holder may have removed the file since it was opened here.
		held, heldErr := lock.Stat()
		named, namedErr := os.Stat(lock.Path())
		if heldErr == nil && namedErr == nil && os.SameFile(held, named) {
			return true, nil
		}
		return false, lock.Unlock()
	})
}

// End passes the turn on.
func (t Turn) End() { discard(t.lock) }

// discard removes a lock's file and unlocks it. If the file stays, gc takes it.
func discard(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	lock.Unlock()
	if disk.InUse(err) { // Windows removes it only once nobody has it open.
		os.Remove(lock.Path())
	}
}

// Protect makes gc pass over a run, without waiting for it, until done is called. That
// may be after Close.
func (s *Store) Protect(run int64) (done func(), err error) {
	lock := s.newLock(fmt.Sprint(s.path, runInfix, run))
	return func() { discard(lock) }, fault(lock.Lock())
}

// commandLocks returns the runs that are protected, and the other files of commands'
// locks. If no writer is at work, killed commands left those.
func (s *Store) commandLocks() (protected []int64, stale []string) {
	beside, _ := os.ReadDir(filepath.Dir(s.path))
	for _, entry := range beside {
		path := filepath.Join(filepath.Dir(s.path), entry.Name())
		if run, err := strconv.ParseInt(strings.TrimPrefix(path, s.path+runInfix), 10, 64); err == nil && isHeld(path) {
			protected = append(protected, run)
		} else if strings.HasPrefix(path, s.path+turnInfix) {
			stale = append(stale, path)
		}
	}
	return protected, stale
}

func isHeld(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Unlock()
	free, err := lock.TryRLock()
	return !free && err == nil
}

var errUnwritable = fmt.Errorf("the database or its folder cannot be written; choose another place with %w", option.DB)

// explainWriting words the failure to open one of the store's files for writing.
func explainWriting(err error) error {
	if cause, ok := errors.AsType[*os.PathError](err); ok && adviceOn(err) == "" {
		return fmt.Errorf("%w: %w", cause.Err, errUnwritable)
	}
	return fault(err)
}
