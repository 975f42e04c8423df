// Package load is the stage that turns the bytes of a user's file into a data set.
package load

import (
	"errors"
	"fmt"
	"strconv"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/task"
)

// The outputs are the parts of an intake.Result. They are separate, so that new
// labels or names rerun no search.
var (
	Features    = task.NewPort[*matrix.Dense]("features")
	Unfilled    = task.NewPort[*matrix.Dense]("unfilled")
	Labels      = task.NewPort[dataset.Labels]("labels")
	Names       = task.NewPort[dataset.Names]("names")
	Groups      = task.NewPort[dataset.Groups]("groups")
	Times       = task.NewPort[intake.Times]("times")
	Rows        = task.NewPort[intake.Rows]("rows")
	Encoding    = task.NewPort[intake.Encoding]("encoding")
	Widths      = task.NewPort[[]int]("widths")
	Description = task.NewPort[intake.Description]("description")
)

// File is a table's bytes, and how to parse them.
type File struct {
	Bytes  task.Input[[]byte]
	Layout table.Options
	Path   string `json:"-"` // For errors alone, which are never stored.
	// LabelBytes, if given, is a file with the label of each row.
	LabelBytes task.Input[[]byte]
	LabelPath  string `json:"-"`
	// Unreadable, if set, says why there are no bytes, and is the task's error.
	Unreadable string `json:"-"`
}

func (File) Stage() string { return "load" }

func (f File) read(ctx *task.Context) (*table.Table, error) {
	if f.Unreadable != "" {
		return nil, errors.New(f.Unreadable)
	}
	in := ctx.Reader()
	data, labels := f.Bytes.Read(in), f.LabelBytes.Read(in)
	if in.Err != nil {
		return nil, in.Err
	}
	t, err := table.Read(data, f.Layout)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	if !f.LabelBytes.IsZero() {
		if err := t.ReadLabels(labels, f.Layout); err != nil {
			return nil, fmt.Errorf("%s: %w", f.LabelPath, err)
		}
	}
	return t, nil
}

// chooseLabels makes the column from the file of labels the label, unless the user chose
// it as the label or the target. Any other choice would leave it among the features.
func (f File) chooseLabels(t *table.Table, label *string, target string) error {
	if f.LabelBytes.IsZero() {
		return nil
	}
	choice, name := option.Label, *label
	if target != "" {
		choice, name = option.Target, target
	}
	if name == "" {
		*label = t.Columns[t.Label-1].Name
		if _, err := intake.FindColumn(t, *label); err != nil { // Another column has its name.
			*label = strconv.Itoa(t.SourceColumn(t.Label - 1))
		}
	} else if j, err := intake.FindColumn(t, name); err != nil || j != t.Label-1 {
		return fmt.Errorf("%s gives the column %d (%.40s), so %w must name that one", f.LabelPath, t.SourceColumn(t.Label-1), t.Columns[t.Label-1].Name, choice)
	}
	return nil
}

func (f File) load(ctx *task.Context, prepare func(*table.Table) (*intake.Result, error)) error {
	t, err := f.read(ctx)
	if err != nil {
		return err
	}
	t.RestoreSingles()
	r, err := prepare(t)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	if matrix.LooksLikeDissimilarities(r.Unfilled) || matrix.LooksLikeDissimilarities(t.Numbers) {
		ctx.Notef("this looks like a matrix of dissimilarities, but each column is measured as a feature; reduce %s %s turns it into coordinates",
			option.Method.With("mds"), option.Dissimilarities)
	}
	// A matrix in binary is read again sooner than it is stored, and few read Unfilled.
	size := int64(8 * len(r.Features.Data))
	if Unfilled.Derive(ctx, r.Unfilled, size); t.Bare {
		Features.Derive(ctx, r.Features, size)
	} else {
		Features.Put(ctx, r.Features)
	}
	Labels.Put(ctx, r.Labels)
	names := dataset.Names{Columns: r.Names.Columns, Sources: r.Names.Sources}
	if r.Features.Sparse != nil { // What is stored follows the cells, however many columns there are.
		const nameBytes, useBytes = 32, 128
		Names.Derive(ctx, names, int64(nameBytes*r.Features.Cols))
		Encoding.Derive(ctx, r.Encoding, int64(useBytes*r.Features.Cols))
	} else {
		Names.Put(ctx, names)
		Encoding.Put(ctx, r.Encoding)
	}
	Groups.Put(ctx, r.Groups)
	// Times, names and IDs may be private, so the store gets none of them.
	const numberBytes, textBytes = 8, 32
	Times.Derive(ctx, r.Times, int64(numberBytes*r.Features.Rows*len(r.Times.Columns)))
	Rows.Derive(ctx, r.Rows, int64(textBytes*r.Features.Rows*len(r.Rows.Aside)))
	Widths.Put(ctx, r.Encoding.Widths())
	Description.Put(ctx, r.Description)
	insertDescription(ctx, r.Description)
	return nil
}

type Spec struct {
	File
	Columns intake.Options
}

// Run parses the file and encodes its columns.
func (s Spec) Run(ctx *task.Context) error {
	s.Columns.OnlyListedMissing = len(s.Layout.Missing) > 0
	return s.load(ctx, func(t *table.Table) (*intake.Result, error) {
		if err := s.chooseLabels(t, &s.Columns.Label, s.Columns.Target); err != nil {
			return nil, err
		}
		return intake.Prepare(t, s.Columns)
	})
}

// Like reads new rows exactly as a first table was read.
type Like struct {
	File
	Encoding task.Input[intake.Encoding]
	Unfilled task.Input[*matrix.Dense]
}

// Run parses the file and encodes its columns.
func (l Like) Run(ctx *task.Context) error {
	in := ctx.Reader()
	encoding := l.Encoding.Read(in)
	unfilled := l.Unfilled.Read(in)
	if in.Err != nil {
		return in.Err
	}
	return l.load(ctx, func(t *table.Table) (*intake.Result, error) { return intake.PrepareLike(t, encoding, unfilled) })
}
