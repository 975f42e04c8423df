package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mattn/go-sqlite3"

	"whichnorm/internal/sys/option"
)

// ApplicationID marks a database as ours. It spells "wnrm".
const ApplicationID = 0x776e726d

var errForeign = fmt.Errorf("this file is not a whichnorm database, and was left as it is; name another with %w", option.DB)

// readOnlyFolder is SQLITE_READONLY_DIRECTORY, which the driver does not name.
var readOnlyFolder = sqlite3.ErrReadonly.Extend(6)

func isUnwritable(err error) bool {
	cause, _ := errors.AsType[sqlite3.Error](err)
	return cause.Code == sqlite3.ErrReadonly || cause.Code == sqlite3.ErrCantOpen
}

func explainOpening(err error) error {
	if cause, ok := errors.AsType[sqlite3.Error](err); ok && cause.Code == sqlite3.ErrNotADB {
		return errForeign
	} else if ok && cause.ExtendedCode == readOnlyFolder {
		return errUnwritable
	}
	return fmt.Errorf("%w; %s", err, cmp.Or(adviceOn(err), "name another database with "+option.DB.Error()))
}

// CheckFormat says why a database may lack this program's tables and views, or returns
// nil if it has them all. It changes nothing.
func CheckFormat(path string) error {
	s, err := OpenReader(path)
	if err != nil {
		return err
	}
	return s.Close()
}

// version returns the format version, which is 0 for an empty file, and refuses
// a database that is not ours or is newer than this program.
func (s *Store) version() (int, error) {
	var id, version, objects int
	err := s.db.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &version, &objects)
	switch newest := newestFormat(); {
	case err != nil:
		return 0, explainOpening(err)
	case id == 0 && version == 0 && objects == 0:
		return 0, nil
	case id != ApplicationID:
		return 0, errForeign
	case version > newest:
		return 0, fmt.Errorf("a newer whichnorm wrote this database (format %d; this program knows %d), so it was left as it is; upgrade, or name another with %w",
			version, newest, option.DB)
	}
	return version, nil
}

func (s *Store) migrate() error {
	version, err := s.version()
	if err != nil {
		return err
	}
	if version == 0 {
		return s.create()
	}
	if version == 1 {
		s.makePrivate()
	}
	if _, err := s.db.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.withConn(upgrade)
}

// makePrivate closes a store that has the mode which SQLite gave all those of format 1.
// Any other mode was chosen, and stays; so does that of a file which is someone else's.
func (s *Store) makePrivate() {
	if s.mode == 0o644 && os.Chmod(s.path, private) == nil {
		s.mode = private
		os.Chmod(s.path+"-wal", private)
		os.Chmod(s.path+"-shm", private)
		os.Chmod(s.BlobDir(), s.folderMode())
	}
}

// create spares a new database the syncs of its first steps, which would take as long
// as a small command's work. That is safe: the schema goes to the log, whose frames
// have checksums, and nothing moves from there to the file until syncs are back on.
// The first page does go to the file. That relies on the file system never showing a
// file's new length without its data, as ext4 in its default mode ensures.
func (s *Store) create() error {
	if _, err := s.db.Exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	err := s.withConn(initialise)
	_, syncErr := s.db.Exec("PRAGMA synchronous = NORMAL")
	// This only makes the sync at the end shorter. SQLite holds no lock on the log,
	// so closing a second descriptor of it is harmless.
	s.background.Go(func() {
		if log, err := os.Open(s.path + "-wal"); err == nil {
			log.Sync()
			log.Close()
		}
	})
	return errors.Join(err, syncErr)
}

// withConn lends work the driver's own connection.
func (s *Store) withConn(work func(*sqlite3.SQLiteConn) error) error {
	conn, err := s.db.Conn(context.Background())
	if err != nil {
		return fault(err)
	}
	defer conn.Close()
	return fault(conn.Raw(func(raw any) error { return work(raw.(*sqlite3.SQLiteConn)) }))
}
