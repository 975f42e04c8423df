// Package fetch is the stage that turns a catalog entry into features, labels and
// names. It fails, and so stores nothing, unless the table matches the entry's pin.
package fetch

import (
	"whichnorm/fetch"
	"whichnorm/internal/dataset"
	"whichnorm/internal/matrix"
	"whichnorm/pipeline/task"
)

// The outputs are separate, so that new labels or names rerun no search.
var (
	Features = task.NewPort[*matrix.Dense]("features") // With Entry.Pin.Missing NaN cells.
	Labels   = task.NewPort[dataset.Labels]("labels")
	Names    = task.NewPort[dataset.Names]("names")
)

// Spec fetches one data set.
type Spec struct {
	Entry  fetch.Entry
	Mirror string `json:"-"` // The pin makes every copy the same.
}

func (Spec) Stage() string { return "fetch" }

// Memory allows for the text, its parsed table and the features, each of about
// eight bytes a cell.
func (s Spec) Memory(*task.Context) (int64, error) {
	return 3 * 8 * int64(s.Entry.Pin.Rows) * int64(s.Entry.Pin.Columns), nil
}

func (s Spec) Run(ctx *task.Context) error {
	e := s.Entry
	set, err := fetch.Client{Mirror: s.Mirror, Progress: ctx.Progress}.Get(ctx, e)
	if err != nil {
		return err
	}
	digest := e.Pin.Digest
	if !e.Verified() {
		digest = fetch.Digest(set)
		ctx.Notef("%s has the published shape and class counts, but the catalog pins no digest for its cells", e.Title)
	}
	Features.Put(ctx, set.Features)
	Labels.Put(ctx, set.Labels)
	Names.Put(ctx, set.Names)
	task.Insert(ctx, provenance{
		Rows: set.Features.Rows, Columns: set.Features.Cols, Tasks: len(set.Labels), Digest: digest, Verified: e.Verified(),
		Title: e.Title, Credit: e.Creators + ". " + e.Origin, Licence: e.Licence,
	})
	return nil
}

type provenance struct {
	Rows     int    `db:"n"`
	Columns  int    `db:"d"`
	Tasks    int    `db:"tasks"`
	Digest   string `db:"digest"`
	Verified bool   `db:"verified"`
	Title    string `db:"title"`
	Credit   string `db:"credit"`
	Licence  string `db:"licence"`
}

func (provenance) Table() string { return "fetched" }
