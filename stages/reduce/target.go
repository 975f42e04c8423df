package reduce

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/task"
)

// Response is the Target's column, unscaled. Only a spec with a Target puts it.
var Response = task.NewPort[Column]("response")

// Column is a named column of numbers.
type Column struct {
	Name   string
	Values []float64
}

// Target names a column of numbers in a user's file, which is then no feature.
type Target struct {
	Column      string // A name, or a number from 1.
	Unfilled    task.Input[*matrix.Dense]
	Rows        task.Input[intake.Rows]
	Description task.Input[intake.Description]
}

// takeTarget moves the target from the features to the response.
func (j *job) takeTarget() error {
	in := j.ctx.Reader()
	unfilled := j.Target.Unfilled.Read(in)
	rows := j.Target.Rows.Read(in)
	description := j.Target.Description.Read(in)
	if in.Err != nil {
		return in.Err
	}
	at, err := j.Target.find(description.With(intake.Used))
	if err != nil {
		return err
	}
	name, values := j.names.Columns[at], unfilled.Column(at)
	if row := slices.IndexFunc(values, math.IsNaN); row >= 0 {
		return fmt.Errorf("row %d has no value for the target, %s; fill the cell or remove the row", rows.Line(row), intake.Shown(name))
	}
	others := slices.Delete(indices.Below[int](j.x.Cols), at, at+1)
	j.x, j.names.Columns = matrix.SelectColumns(j.x, others), slices.Delete(j.names.Columns, at, at+1)
	j.response.Numbers, j.summary.Target = values, &name
	Response.Put(j.ctx, Column{name, values})
	return nil
}

// find returns the target's place in the matrix of the used columns.
func (t Target) find(used []intake.ColumnUse) (int, error) {
	wanted := strings.TrimSpace(t.Column)
	for _, matches := range []func(intake.ColumnUse) bool{
		func(c intake.ColumnUse) bool { return c.Name == wanted },
		func(c intake.ColumnUse) bool { return strings.EqualFold(c.Name, wanted) },
		func(c intake.ColumnUse) bool { return strconv.Itoa(c.Number) == wanted },
	} {
		at := 0
		for _, column := range used {
			if matches(column) && !column.Coded {
				return at, nil
			}
			at += column.Features
		}
	}
	return 0, fmt.Errorf("%w: %w of numbers %q; for a column of classes use %w", option.Target, intake.ErrNoColumn, t.Column, option.Label)
}
