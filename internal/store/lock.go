package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// Writers share the lock PATH.lock, and SQLite orders their transactions. Only gc and a
// migration hold it alone. Readers take no lock.

// patience is how long a wait goes unmentioned, as for a command that creates the store.
var patience = time.Second

// turnInfix is between the database's name and the digest of a command, in its turn's file.
const turnInfix = ".lock-"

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

// tryEntering takes the lock, and brings the format up to date. It reads the version
// first, to leave no lock beside a stranger, and at each try, since the writer that it
// waits for may be migrating and then go on for hours.
func (s *Store) tryEntering(alone bool) (entered bool, err error) {
	version, err := s.version()
	if err != nil {
		return false, err
	}
	var journal string // A copy made with VACUUM INTO has no log.
	if err := s.db.Get(&journal, `PRAGMA journal_mode`); err != nil {
		return false, fault(err)
	}
	if alone || version < newestFormat() || journal != "wal" {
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
		if locked, err := lock.TryLock(); !locked {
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

// End passes the turn on. If its file cannot be removed, gc takes it.
func (t Turn) End() error {
	os.Remove(t.lock.Path())
	return t.lock.Unlock()
}

var errUnwritable = errors.New("the database or its folder cannot be written; choose another place with --db")

// explainWriting words the failure to open one of the store's files for writing.
func explainWriting(err error) error {
	if cause, ok := errors.AsType[*os.PathError](err); ok && adviceOn(err) == "" {
		return fmt.Errorf("%w: %w", cause.Err, errUnwritable)
	}
	return fault(err)
}
