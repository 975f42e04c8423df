package cli

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	reducestage "whichnorm/stages/reduce"
	"whichnorm/study"
)

// writeRows writes the reduced columns, the target, and the columns that are no features.
func (c *reduceCall) writeRows(result *pipeline.Result, loaded *study.Loaded, node *pipeline.Node) error {
	in := task.NewReader(result)
	reduced := reducestage.Features.Of(node).Read(in)
	names := reducestage.Names.Of(node).Read(in)
	rows := loaded.Rows.Read(in)
	labels := loaded.Labels.Read(in)
	if in.Err != nil {
		return in.Err
	}
	columns, aside := slices.Clone(names.Columns), withLabel(rows.Aside, labels, rows.Names)
	if c.out != "" && !c.dissimilarities && c.target.String() == "" && !slices.ContainsFunc(aside, isLabel) {
		c.notef("the output has no label; --label names a column to keep as it is")
	}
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
	stream := func(w io.Writer) error {
		return cmp.Or(render.Stream(w, c.rowsFormat(c.out), columns, eachRow), ctx.Err())
	}
	if c.out == "" || c.out == "-" {
		return stream(c.stdout)
	}
	return writeOutput(c.out, stream)
}

func isLabel(column intake.TextColumn) bool { return column.Role == intake.Label }

// withLabel adds a column for classes that only the rows' names give, as in Austen_Emma.
func withLabel(aside []intake.TextColumn, labels dataset.Labels, rowNames []string) []intake.TextColumn {
	if slices.ContainsFunc(aside, isLabel) {
		return aside
	}
	classes := table.ClassesOfNames(rowNames)
	count := len(dataset.NewLabel("", classes).Classes)
	if len(labels) == 0 && (count < 2 || count == len(rowNames) || slices.Equal(classes, rowNames)) {
		return aside
	}
	return append(slices.Clip(aside), intake.TextColumn{Name: "class", Role: intake.Label, Texts: classes})
}

// headerOf names an unnamed column after its role, by which compare then knows it.
func headerOf(column intake.TextColumn) string {
	switch _, err := strconv.Atoi(column.Name); {
	case err != nil:
		return column.Name
	case column.Role == intake.Label || column.Role == intake.Group:
		return string(column.Role)
	}
	return "id_" + column.Name
}
