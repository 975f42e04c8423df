package page

import (
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/present/render"
)

// mostClasses is the most that a confusion matrix is drawn with. With more it stays a list.
const mostClasses = 30

// asMatrix turns the rows of compare-confusion into a row for each class, and a column for
// each class predicted. The columns are numbered, so that long names fit a sheet.
func asMatrix(e *Exhibit) {
	rows := e.Table.Only("class", "predicted", "n").Rows
	var classes []render.Cell
	for side := range 2 {
		for _, row := range rows {
			if len(classes) <= mostClasses && !slices.Contains(classes, row[side]) {
				classes = append(classes, row[side])
			}
		}
	}
	if len(classes) > mostClasses {
		return
	}
	e.Table = render.NewTable("class", "#")
	for i, class := range classes {
		e.Table.Columns = append(e.Table.Columns, render.Int(i+1).String())
		e.Table.Rows = append(e.Table.Rows, append([]render.Cell{class, render.Int(i + 1)}, slices.Repeat([]render.Cell{render.Int(0)}, len(classes))...))
	}
	for _, row := range rows {
		e.Table.Rows[slices.Index(classes, row[0])][2+slices.Index(classes, row[1])] = render.Text(strings.TrimSuffix(fmt.Sprintf("%.1f", row[2].Value()), ".0"))
	}
	e.Caption = "Each row is a true class. Column 1 counts its rows that were predicted as class # 1, and so on. A split vote gives fractions."
}
