package export

import (
	"slices"
	"strings"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
)

// Confusion has a row for each class, and a column for each class predicted.
func Confusion(label dataset.Label, outcomes score.Outcomes) Table {
	columns := []string{"class"}
	for _, class := range label.Classes {
		columns = append(columns, "predicted "+class)
	}
	return Table{columns, func(yield func([]render.Cell) bool) {
		cells := outcomes.Confusion(label)
		for class, name := range label.Classes {
			line := slices.Repeat([]render.Cell{render.Real(0)}, len(columns))
			for line[0] = render.Text(name); len(cells) > 0 && int(cells[0].Class) == class; cells = cells[1:] {
				line[1+cells[0].Predicted] = render.Real(cells[0].Rows)
			}
			if !yield(line) {
				return
			}
		}
	}}
}

// Predictions is what a setting made of each row of a file.
type Predictions struct {
	Rows     intake.Rows
	Training dataset.Label
	Truth    dataset.Labels // Empty if the file has no label.
	Winners  [][]int32
	Shares   []float64 // For new rows.
}

// Table has a line for each of Winners. Of classes with equal votes it predicts the
// commonest, and lists the others.
func (p Predictions) Table() Table {
	columns := []string{"row", "predicted", "tied_with"}
	if p.Shares != nil {
		columns = append(columns, "vote_share")
	}
	if len(p.Truth) > 0 {
		columns = append(columns, "label", "correct")
	}
	aside := slices.DeleteFunc(slices.Clone(p.Rows.Aside), isLabel)
	for _, column := range aside {
		name := column.Name
		for slices.Contains(columns, name) {
			name += "_"
		}
		columns = append(columns, name)
	}
	counts := p.Training.Counts()
	return Table{columns, func(yield func([]render.Cell) bool) {
		var line []render.Cell
		for row, winners := range p.Winners {
			chosen := slices.MaxFunc(winners, func(a, b int32) int { return counts[a] - counts[b] })
			var tied []string
			for _, class := range winners {
				if class != chosen {
					tied = append(tied, p.Training.Classes[class])
				}
			}
			line = append(line[:0], render.Int(p.Rows.Number(row)), render.Text(p.Training.Classes[chosen]), render.Text(strings.Join(tied, "; ")))
			if p.Shares != nil {
				line = append(line, render.Real(p.Shares[row]))
			}
			for _, truth := range p.Truth {
				if class := truth.ClassOf[row]; class >= 0 {
					line = append(line, render.Text(truth.Classes[class]), render.Real(score.Miss{Class: class, Winners: winners}.Credit()))
				} else {
					line = append(line, render.Null(), render.Null())
				}
			}
			for _, column := range aside {
				line = append(line, render.Text(column.Texts[row]))
			}
			if !yield(line) {
				return
			}
		}
	}}
}
