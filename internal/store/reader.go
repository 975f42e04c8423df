package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
)

// OpenReader opens a store without changing it or waiting for a writer. Where
// there is none, its error wraps ErrAbsent.
func OpenReader(path string) (*Store, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, ErrAbsent)
	}
	s, err := newStore(path, sqlx.NewDb(sql.OpenDB(readerConnector(path)), "sqlite3"))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	version, err := s.version()
	if err == nil && version == 0 {
		err = ErrAbsent
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// readerConnector gives database/sql the connections of ConnectReader, to the path that it holds.
type readerConnector string

func (path readerConnector) Connect(context.Context) (driver.Conn, error) {
	return ConnectReader(string(path))
}

func (readerConnector) Driver() driver.Driver { return new(sqlite3.SQLiteDriver) }

// ConnectReader opens an SQLite file for queries alone, and needs no right to write it or
// its folder. A store of an older format is left as it is, and read from an upgraded copy.
func ConnectReader(path string) (*sqlite3.SQLiteConn, error) {
	path, err := resolve(path)
	if err != nil {
		return nil, err
	}
	// Under mode=ro SQLite would leave its -wal and -shm files behind. In a folder that
	// cannot take those files, a database without them is whole.
	const options = "&_query_only=1&" + busyTimeout
	_, noLog := os.Stat(path + "-wal")
	conn, err := dial(URI(path, "mode=rw"+options))
	if cause, _ := errors.AsType[sqlite3.Error](err); noLog != nil && (cause.Code == sqlite3.ErrReadonly || cause.Code == sqlite3.ErrCantOpen) {
		conn, err = dial(URI(path, "immutable=1"+options))
	}
	if err != nil {
		return nil, err
	}
	version, err := Integer(conn, fmt.Sprintf(`SELECT iif(application_id = %d, user_version, 0) FROM pragma_application_id, pragma_user_version`, ApplicationID))
	if err == nil && (version == 0 || int(version) >= newestFormat()) {
		return conn, nil
	}
	defer conn.Close()
	if err != nil {
		return nil, err
	}
	return upgradedCopy(conn)
}

func dial(uri string) (*sqlite3.SQLiteConn, error) {
	conn, err := new(sqlite3.SQLiteDriver).Open(uri)
	if err != nil {
		return nil, err
	}
	return conn.(*sqlite3.SQLiteConn), nil
}

// Integer returns the answer to a query that has one.
func Integer(conn *sqlite3.SQLiteConn, query string, arguments ...driver.Value) (int64, error) {
	rows, err := conn.Query(query, arguments)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	row := make([]driver.Value, 1)
	err = rows.Next(row)
	answer, _ := row[0].(int64)
	return answer, err
}

// upgradedCopy uses a database without a name, which SQLite keeps in a private
// temporary file and deletes however the process ends.
func upgradedCopy(original *sqlite3.SQLiteConn) (_ *sqlite3.SQLiteConn, err error) {
	conn, err := dial("file:?_foreign_keys=1")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			conn.Close()
		}
	}()
	backup, err := conn.Backup("main", original, "main")
	if err != nil {
		return nil, err
	}
	_, err = backup.Step(-1)
	if err = errors.Join(err, backup.Finish()); err != nil {
		return nil, err
	}
	version, err := Integer(conn, `PRAGMA user_version`)
	if err != nil {
		return nil, err
	}
	run := func(script string) error {
		_, err := conn.Exec(script, nil)
		return err
	}
	if err := applyMigrations(int(version), run); err != nil {
		return nil, err
	}
	return conn, run(`PRAGMA query_only = 1`)
}

// resolve gives all names of a database one lock and one folder of blobs. It also
// keeps ":memory:" a plain file name.
func resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
