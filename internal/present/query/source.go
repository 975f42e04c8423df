package query

import (
	"context"
	"database/sql/driver"
	"fmt"
	"strings"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/render"
)

// Source is a database to connect to. If Run is above 0, it is the current run of Study
// in every view, whatever other commands have stored since or store meanwhile.
type Source struct {
	Path  string
	Study string
	Run   int64
}

func (s Source) Open() (*DB, error) {
	db, err := Open(s.Path)
	if err != nil || s.Run == 0 {
		return db, err
	}
	db.conn.RegisterAuthorizer(nil)
	if err := db.pin(s.Study, s.Run); err != nil {
		db.Close()
		return nil, fmt.Errorf("%s: %w", s.Path, err)
	}
	db.conn.RegisterAuthorizer(db.authorize)
	return db, nil
}

// Query runs one statement on a connection of its own.
func (s Source) Query(ctx context.Context, sql string, params Params) (*render.Table, error) {
	db, err := s.Open()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return db.Query(ctx, sql, params)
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
