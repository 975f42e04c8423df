package store

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"whichnorm/migrations"
)

// ApplicationID marks a database as ours. It spells "wnrm".
const ApplicationID = 0x776e726d

var errForeign = errors.New("this file is not a whichnorm database, and was left as it is; name another with --db")

func explainOpening(err error) error {
	if cause, ok := errors.AsType[sqlite3.Error](err); ok && cause.Code == sqlite3.ErrNotADB {
		return errForeign
	}
	return fmt.Errorf("%w; name another database with --db", err)
}

// A migration's number is the schema version, PRAGMA user_version, that it gives.
type migration struct {
	number int
	file   string
}

func listMigrations() []migration {
	files, _ := fs.Glob(migrations.Files, "*.sql") // The pattern is well formed.
	list := make([]migration, len(files))
	for i, file := range files {
		list[i].file = file
		if _, err := fmt.Sscanf(file, "%4d_", &list[i].number); err != nil {
			panic("store: migration " + file + " is not named NNNN_name.sql")
		}
	}
	return list
}

// version returns the schema's version, which is 0 for an empty file, and refuses
// a database that is not ours or is newer than this program.
func (s *Store) version() (int, error) {
	var id, version, objects int
	err := s.db.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &version, &objects)
	known := listMigrations()
	switch newest := known[len(known)-1].number; {
	case err != nil:
		return 0, explainOpening(err)
	case id == 0 && version == 0 && objects == 0:
		return 0, nil
	case id != ApplicationID:
		return 0, errForeign
	case version > newest:
		return 0, fmt.Errorf("a newer whichnorm wrote this database (schema %d; this program knows %d), so it was left as it is; upgrade, or name another with --db", version, newest)
	}
	return version, nil
}

// unsyncedSpell is the most work that a power cut can cost a new database, beyond
// its last transactions. A killed process costs none.
const unsyncedSpell = time.Second

// startSyncing ends a new database's spell without syncs, once it is over.
func (s *Store) startSyncing() (err error) {
	if !s.syncFrom.IsZero() && time.Now().After(s.syncFrom) {
		s.syncing.Do(func() { _, err = s.db.Exec("PRAGMA synchronous = NORMAL") })
	}
	return err
}

func (s *Store) migrate() error {
	version, err := s.version()
	if err != nil {
		return err
	}
	pragmas := "PRAGMA journal_mode = WAL"
	if version == 0 {
		// A new file holds too little to be worth the syncs, which take longer than a
		// small command's work.
		pragmas, s.syncFrom = "PRAGMA synchronous = OFF; "+pragmas, time.Now().Add(unsyncedSpell)
	}
	if _, err := s.db.Exec(pragmas); err != nil {
		return err
	}
	return s.transact(func(tx *sqlx.Tx) error {
		for _, m := range listMigrations() {
			if m.number <= version {
				continue
			}
			script, err := migrations.Files.ReadFile(m.file)
			if err != nil {
				return err
			}
			if _, err := tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d; %s", ApplicationID, m.number, script)); err != nil {
				return fmt.Errorf("migration %s: %w", m.file, err)
			}
		}
		return nil
	})
}
