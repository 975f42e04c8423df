package main

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/dataset"
	"whichnorm/internal/intake"
	"whichnorm/internal/render"
	"whichnorm/pipeline"
	reducestage "whichnorm/stages/reduce"
	"whichnorm/study"
)

// writeRows writes the reduced columns, the target, and the columns that are no features.
func (c *reduceCall) writeRows(result *pipeline.Result, loaded *study.Loaded, node *pipeline.Node) error {
	reduced, reducedErr := reducestage.Features.Of(node).From(result)
	names, namesErr := reducestage.Names.Of(node).From(result)
	rows, rowsErr := loaded.Rows.From(result)
	labels, labelsErr := loaded.Labels.From(result)
	if err := errors.Join(reducedErr, namesErr, rowsErr, labelsErr); err != nil {
		return err
	}
	columns, aside := slices.Clone(names.Columns), withLabel(rows.Aside, labels)
	var target reducestage.Column
	if c.target.String() != "" {
		var err error
		if target, err = reducestage.Response.Of(node).From(result); err != nil {
			return err
		}
		columns = append(columns, target.Name)
	}
	for _, column := range aside {
		columns = append(columns, headerOf(column))
	}
	ctx := c.command.Context()
	eachRow := func(yield func([]render.Cell) bool) {
		var cells []render.Cell
		for i := range reduced.Rows {
			cells = cells[:0]
			for _, x := range reduced.Row(i) {
				cells = append(cells, render.Real(x))
			}
			if target.Values != nil {
				cells = append(cells, render.Real(target.Values[i]))
			}
			for _, column := range aside {
				cells = append(cells, render.Text(column.Texts[i]))
			}
			if ctx.Err() != nil || !yield(cells) {
				return
			}
		}
	}
	stream := func(w io.Writer) error { return cmp.Or(render.Stream(w, c.rowsFormat(), columns, eachRow), ctx.Err()) }
	if c.out == "" || c.out == "-" {
		return stream(c.stdout)
	}
	return writeOutput(c.out, stream)
}

func (c *reduceCall) rowsFormat() render.Format {
	switch {
	case c.format != render.Terminal:
		return c.format
	case strings.EqualFold(filepath.Ext(c.out), render.JSON.Extension()):
		return render.JSON
	}
	return render.CSV
}

// withLabel gives a column to a label that has none, as one taken from the rows' names.
func withLabel(aside []intake.TextColumn, labels dataset.Labels) []intake.TextColumn {
	if len(labels) == 0 || slices.ContainsFunc(aside, func(c intake.TextColumn) bool { return c.Role == intake.Label }) {
		return aside
	}
	column := intake.TextColumn{Name: labels[0].Name, Role: intake.Label}
	for _, class := range labels[0].ClassOf {
		column.Texts = append(column.Texts, labels[0].Classes[class])
	}
	return append(slices.Clip(aside), column)
}

// headerOf names an unnamed column after its role, by which compare then knows it.
func headerOf(column intake.TextColumn) string {
	switch _, named := strconv.Atoi(column.Name); {
	case named != nil:
		return column.Name
	case column.Role == intake.Label || column.Role == intake.Group:
		return string(column.Role)
	}
	return "id_" + column.Name
}
