// Package answer holds what each command found, as a typed value with its sentences.
// The values come from result rows, through the queries in sql/answers, and never from
// cached blobs. So the terminal and the page agree, whichever release made the run.
package answer

import (
	"context"
	"fmt"

	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/sql/answers"
)

// Run is a study's current run in an open database.
type Run struct {
	DB    *query.DB
	Study string
	// Format is what the command prints in, and nil for a page. A long table is read
	// only if it will be shown.
	Format  *render.Format
	Aliases map[string]string // Other names for unknown texts: see ReadAliases.
}

// A reader runs the queries of one answer, and keeps the first error.
type reader struct {
	Run
	ctx context.Context
	err error
}

func all[Row any](r *reader, name string) []Row {
	if r.err != nil {
		return nil
	}
	rows, err := query.Select[Row](r.ctx, r.DB, answers.Query(name), query.Params{"study": r.Study})
	if err != nil {
		r.err = fmt.Errorf("query %s: %w", name, err)
	}
	return rows
}

// some is all for a query that must give rows.
func some[Row any](r *reader, name string) []Row {
	rows := all[Row](r, name)
	if len(rows) == 0 && r.err == nil {
		r.err = fmt.Errorf("query %s gives no rows", name)
	}
	return rows
}

func one[Row any](r *reader, name string) (row Row) {
	if rows := some[Row](r, name); len(rows) > 0 {
		row = rows[0]
	}
	return row
}

// optional returns the first row, or nil.
func optional[Row any](r *reader, name string) *Row {
	if rows := all[Row](r, name); len(rows) > 0 {
		return &rows[0]
	}
	return nil
}

// table returns a query's rows as they are, for the formats that give every column of a view.
func (r *reader) table(name string) (t *render.Table) {
	if r.err == nil && r.Format != nil {
		t, r.err = r.DB.Query(r.ctx, answers.Query(name), query.Params{"study": r.Study})
	}
	return t
}
