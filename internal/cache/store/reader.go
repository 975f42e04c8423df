package store

import (
	"cmp"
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
// its folder. A store with an outdated schema is left as it is, and read from an upgraded copy.
func ConnectReader(path string) (*sqlite3.SQLiteConn, error) {
	conn, err := dialReader(path)
	if err != nil {
		return nil, err
	}
	outdated, err := isOutdated(conn)
	if err == nil && !outdated {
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

// Scalar returns the answer to a query that has one, and the zero value for NULL.
func Scalar[T int64 | string](conn *sqlite3.SQLiteConn, query string, arguments ...driver.Value) (answer T, err error) {
	rows, err := conn.Query(query, arguments)
	if err != nil {
		return answer, err
	}
	defer rows.Close()
	row := make([]driver.Value, 1)
	err = rows.Next(row)
	answer, _ = row[0].(T)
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
	if err := copyDatabase(conn, original); err != nil {
		return nil, err
	}
	if err := upgrade(conn); err != nil {
		return nil, err
	}
	_, err = conn.Exec(`PRAGMA query_only = 1`, nil)
	return conn, err
}

func copyDatabase(to, from *sqlite3.SQLiteConn) error {
	backup, err := to.Backup("main", from, "main")
	if err != nil {
		return err
	}
	done, err := backup.Step(-1)
	if err == nil && !done { // The driver does not count that as an error.
		err = sqlite3.ErrBusy
	}
	return cmp.Or(err, backup.Finish())
}
