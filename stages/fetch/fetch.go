// Package fetch is the stage that turns a catalog entry into features, labels and
// names. It fails, and so stores nothing, unless the table matches the entry's pin.
package fetch

import (
	"encoding/json"
	"errors"
	"math"
	"slices"

	"whichnorm/fetch"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// The outputs are separate, so that new labels or names rerun no search.
var (
	Features = task.NewPort[*matrix.Dense]("features") // With Entry.Pin.Missing NaN cells.
	Filled   = task.NewPort[*matrix.Dense]("filled")   // With medians in those cells. It is put only if there are any.
	Labels   = task.NewPort[dataset.Labels]("labels")
	Names    = task.NewPort[dataset.Names]("names")
)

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
	set, err := s.get(ctx)
	if err != nil {
		return err
	}
	digest := e.Pin.Digest
	if !e.Verified() {
		digest = fetch.Digest(set)
		ctx.Notef("%s has the published shape and class counts, but the catalog pins no digest for its cells", e.Title)
	}
	Features.Put(ctx, set.Features)
	if e.Pin.Missing > 0 {
		Filled.Put(ctx, filled(set.Features))
		ctx.Notef("%d missing numbers get their column's median (in [classify], the mean of the training rows)", e.Pin.Missing)
	}
	Labels.Put(ctx, set.Labels)
	Names.Put(ctx, set.Names)
	task.Insert(ctx, provenance{
		Rows: set.Features.Rows, Columns: set.Features.Cols, Tasks: len(set.Labels), Digest: digest, Verified: e.Verified(),
		Title: e.Title, Credit: e.Creators + ". " + e.Origin, Licence: e.Licence,
	})
	return nil
}

// get downloads the set, unless any version of the program has stored a table that matches its pin.
func (s Spec) get(ctx *task.Context) (*dataset.Dataset, error) {
	mark := s.Entry.Pin.Digest
	if !s.Entry.Verified() { // Its files were checked then, so the whole entry must be the same.
		entry, err := json.Marshal(s.Entry)
		if err != nil {
			return nil, err
		}
		mark = string(entry)
	}
	earlier, err := ctx.Earlier(s.Stage(), mark)
	if err != nil {
		return nil, err
	}
	for _, stored := range earlier {
		features, featuresErr := Features.In(stored)
		labels, labelsErr := Labels.In(stored)
		names, namesErr := Names.In(stored)
		set := &dataset.Dataset{Features: features, Labels: labels, Names: names}
		if errors.Join(featuresErr, labelsErr, namesErr) == nil && s.Entry.Pin.Admits(set) {
			return set, nil
		}
	}
	return fetch.Client{Mirror: s.Mirror, Progress: ctx.Progress}.Get(ctx, s.Entry)
}

func filled(m *matrix.Dense) *matrix.Dense {
	whole := &matrix.Dense{Rows: m.Rows, Cols: m.Cols, Data: slices.Clone(m.Data)}
	for j := range m.Cols {
		median := matrix.Median(m.Column(j))
		for i := range m.Rows {
			if math.IsNaN(m.At(i, j)) {
				whole.Row(i)[j] = median
			}
		}
	}
	return whole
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
