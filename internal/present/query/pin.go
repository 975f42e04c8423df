package query

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strings"

	"whichnorm/internal/cache/store"
)

// OpenAt opens a store in which one run is its study's current one, whatever other
// commands have stored since or store meanwhile.
func OpenAt(path, study string, run int64) (*DB, error) {
	db, err := Open(path)
	if err != nil {
		return nil, err
	}
	db.conn.RegisterAuthorizer(nil)
	if err := db.pin(study, run); err != nil {
		db.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	db.conn.RegisterAuthorizer(db.authorize)
	return db, nil
}

// pin begins a snapshot. If a later run has taken the study's name in it, a temporary
// table hides the stored runs. Stored views read only stored tables, so they are copied too.
func (db *DB) pin(study string, run int64) error {
	if _, err := db.conn.Exec(`BEGIN`, nil); err != nil {
		return err
	}
	if current, err := store.Scalar[int64](db.conn, `SELECT count(*) FROM current_runs WHERE study = ? AND run = ?`, study, run); err != nil || current > 0 {
		return err
	}
	views, err := db.collect(context.Background(), `SELECT sql FROM sqlite_schema WHERE type = 'view'`, nil)
	if err != nil {
		return err
	}
	_, err = db.conn.Exec(`PRAGMA query_only = 0;
		CREATE TEMP TABLE runs AS SELECT * FROM main.runs WHERE study <> ? OR id = ?;
		UPDATE temp.runs SET study = ? WHERE id = ?`, []driver.Value{study, run, study, run})
	for _, view := range views.Rows {
		if err == nil {
			_, err = db.conn.Exec("CREATE TEMP"+strings.TrimPrefix(view[0].String(), "CREATE"), nil)
		}
	}
	if err == nil {
		_, err = db.conn.Exec(`PRAGMA query_only = 1`, nil)
	}
	return err
}
