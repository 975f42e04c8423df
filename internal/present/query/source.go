package query

import (
	"context"

	"whichnorm/internal/present/render"
)

// Source is a database to connect to. If Run is above 0, its views show that run under
// the name Study, as with OpenAt.
type Source struct {
	Path  string
	Study string
	Run   int64
}

func (s Source) Open() (*DB, error) {
	if s.Run == 0 {
		return Open(s.Path)
	}
	return OpenAt(s.Path, s.Study, s.Run)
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
