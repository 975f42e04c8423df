package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
)

// OpenReader opens a store without changing it or waiting for a writer. Where
// there is none, its error wraps ErrAbsent.
func OpenReader(path string) (*Store, error) {
	s, err := locate(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, ErrAbsent)
	} else if err != nil {
		return nil, err
	}
	s.db = sqlx.NewDb(sql.OpenDB(readerConnector(s.path)), "sqlite3")
	s.db.SetMaxOpenConns(1)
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
	conn, err := dialReader(path)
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

// dialReader leaves no -wal and -shm files behind, as SQLite would under mode=ro or if it
// could not write the file. Without a log the file alone is whole, and needs neither.
func dialReader(path string) (*sqlite3.SQLiteConn, error) {
	const options = "&_query_only=1&" + busyTimeout
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if probe(path, 0) == nil {
		if conn, err := dial(URI(path, "mode=rw"+options)); !isUnwritable(err) || hasLog(path) {
			return conn, err
		}
	}
	return dial(URI(path, "mode=ro&immutable=1"+options))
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
