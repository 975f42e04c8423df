package answer

import (
	"context"
	"slices"

	"whichnorm/internal/data/copies"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/option"
)

// Reading says what was read from a command's table, without the reader's notes.
type Reading struct {
	N, D, UsedColumns, FilledCells int
	UnlabelledRows, Groups         int
	LabelGuessed                   bool
	copies.Summary
	Columns []intake.ColumnUse // All but the complete columns of numbers that are used.
	Classes []intake.Class
	Time    intake.TimeUse
}

// ReadReading returns nil for a run that read no table of features.
func ReadReading(ctx context.Context, run Run) (*Reading, error) {
	r := &reader{Run: run, ctx: ctx}
	return r.reading(), r.err
}

func (r *reader) reading() *Reading {
	read := optional[Reading](r, "reading")
	if read != nil {
		read.Columns, read.Classes = all[intake.ColumnUse](r, "reading-columns"), all[intake.Class](r, "reading-classes")
		if use := optional[intake.TimeUse](r, "reading-time"); use != nil {
			read.Time = *use
		}
	}
	return read
}

// Lines starts with the table's shape.
func (r Reading) Lines(filling intake.Filling) []string {
	d := intake.Description{
		Rows: r.N, Features: r.D, Unlabelled: r.UnlabelledRows, Groups: r.Groups, LabelGuessed: r.LabelGuessed,
		Columns: r.Columns, Classes: r.Classes, Filling: filling, Time: r.Time,
	}
	plain := slices.Repeat([]intake.ColumnUse{{Role: intake.Used}}, r.UsedColumns-len(d.With(intake.Used)))
	d.Columns = append(plain, d.Columns...)
	lines := d.Lines()
	if r.Copies > 0 {
		lines = append(lines, r.Summary.String())
	}
	for i, line := range lines {
		lines[i] = option.Spell(line, render.Flag)
	}
	return lines
}
