package export

import (
	"slices"
	"strconv"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/present/render"
)

// Reduced is a table after a reduction, ready to be read again.
type Reduced struct {
	Columns    []string
	Features   *matrix.Dense
	TargetName string
	Target     []float64 // Nil without one.
	Rows       intake.Rows
	Labels     dataset.Labels
}

// Table has the reduced columns, the target, and the columns that are no features.
// labelled tells whether one of those is a label.
func (r Reduced) Table() (t Table, labelled bool) {
	columns, aside := slices.Clone(r.Columns), withLabel(r.Rows.Aside, r.Labels, r.Rows.Names)
	if r.Target != nil {
		columns = append(columns, r.TargetName)
	}
	for _, column := range aside {
		columns = append(columns, headerOf(column))
	}
	return Table{columns, func(yield func([]render.Cell) bool) {
		var cells []render.Cell
		for i := range r.Features.Rows {
			cells = cells[:0]
			for _, x := range r.Features.Row(i) {
				cells = append(cells, render.Real(x))
			}
			if r.Target != nil {
				cells = append(cells, render.Real(r.Target[i]))
			}
			for _, column := range aside {
				cells = append(cells, render.Text(column.Texts[i]))
			}
			if !yield(cells) {
				return
			}
		}
	}}, slices.ContainsFunc(aside, isLabel)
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
