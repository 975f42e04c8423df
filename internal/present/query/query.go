// Package query runs users' SQL and reports against the store, and lets them
// change nothing.
package query

import (
	"context"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/mattn/go-sqlite3"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/lists"
)

// DB is one connection that can only read. It neither waits for a running study
// nor holds one up. It is not safe for concurrent use.
type DB struct {
	conn    *sqlite3.SQLiteConn
	refused bool // The authorizer turned the current statement down.
}

// Open opens an existing database.
func Open(path string) (*DB, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such database; make one with `whichnorm run quick`, or name another with --db", path)
	} else if err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name the database file with --db", path)
	}
	conn, err := store.ConnectReader(path)
	if err == nil {
		err = registerMath(conn)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a whichnorm database with --db", path, err)
	}
	db := &DB{conn: conn}
	conn.RegisterAuthorizer(db.authorize)
	return db, nil
}

func (db *DB) Close() error { return db.conn.Close() }

// Query runs one statement. Its parameters are NULL unless params sets them, and
// one that it does not have is an error.
func (db *DB) Query(ctx context.Context, sql string, params Params) (*render.Table, error) {
	if err := checkOneStatement(sql); err != nil {
		return nil, err
	}
	if err := params.Check(Parameters(sql)); err != nil {
		return nil, err
	}
	db.refused = false
	table, err := db.collect(ctx, sql, params.arguments())
	if err != nil && db.refused {
		return nil, errors.New("queries are read-only, and this one would change the database or open another file; use SELECT")
	}
	return table, err
}

func (db *DB) collect(ctx context.Context, sql string, arguments []driver.NamedValue) (*render.Table, error) {
	statement, err := db.conn.PrepareContext(ctx, sql)
	if err != nil {
		return nil, err
	}
	defer statement.Close()
	rows, err := statement.(driver.StmtQueryContext).QueryContext(ctx, arguments)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	table := render.NewTable(rows.Columns()...)
	values := make([]driver.Value, len(table.Columns))
	for {
		if err := rows.Next(values); err == io.EOF {
			return table, nil
		} else if err != nil {
			return nil, err
		}
		table.Add(lists.Map(values, toCell)...)
	}
}

func toCell(value driver.Value) render.Cell {
	switch value := value.(type) {
	case int64:
		return render.Int(value)
	case float64:
		return render.Real(value)
	case string:
		return render.Text(value)
	case []byte:
		return render.Text(hex.EncodeToString(value))
	case bool: // The driver converts columns that are declared BOOLEAN or DATETIME.
		return render.Bool(value)
	case time.Time:
		return render.Text(value.Format(time.RFC3339Nano))
	}
	return render.Null()
}
