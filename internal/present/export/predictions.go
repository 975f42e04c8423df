package export

import (
	"cmp"
	"slices"
	"strings"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
	"whichnorm/internal/search/knn"
)

// Confusion has a row for each class, and a column for each class predicted.
func Confusion(label dataset.Label, confusion []score.Cell) Table {
	columns := []string{"class"}
	for _, class := range label.Classes {
		columns = append(columns, "predicted "+class)
	}
	return Table{columns, func(yield func([]render.Cell) bool) {
		cells := confusion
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
	compare.Predictions
	New bool // The rows did not vote.
}

// mostProbabilities is the most classes that each get a column.
const mostProbabilities = 100

// Table has a line for each row. Of classes with equal votes it predicts the commonest,
// and lists the others. The classes' probabilities come last, if they are wanted.
func (p Predictions) Table(probabilities bool) Table {
	columns, known, cells := []string{"row", "predicted", "tied_with", "vote_share"}, []string{"label", "correct"}, p.classCells()
	if !p.New {
		columns = columns[:3]
	}
	if p.Training.Numeric() {
		columns, known, cells, probabilities = columns[:2], []string{"target", "error"}, p.numberCells, false
	}
	if len(p.Truth) > 0 {
		columns = append(columns, known...)
	}
	aside := slices.DeleteFunc(slices.Clone(p.Rows.Aside), isLabel)
	addColumn := func(name string) {
		for slices.Contains(columns, name) {
			name += "_"
		}
		columns = append(columns, name)
	}
	for _, column := range aside {
		addColumn(column.Name)
	}
	first := len(columns)
	for i := 0; probabilities && i < len(p.Training.Classes) && len(p.Training.Classes) <= mostProbabilities; i++ {
		addColumn("probability_" + p.Training.Classes[i])
	}
	return Table{columns, func(yield func([]render.Cell) bool) {
		var line []render.Cell
		for row, votes := range p.Predictions {
			line = cells(append(line[:0], render.Int(p.Rows.Number(row))), row)
			for _, column := range aside {
				line = append(line, render.Text(column.Texts[row]))
			}
			for len(line) < len(columns) {
				line = append(line, render.Real(0))
			}
			for i := 0; first < len(columns) && i < len(votes); i++ {
				line[first+int(votes[i].Class)] = render.Real(votes[i].Weight)
			}
			if !yield(line) {
				return
			}
		}
	}}
}

func (p Predictions) numberCells(line []render.Cell, row int) []render.Cell {
	predicted := p.Predictions[row][0].Weight
	line = append(line, render.Real(predicted))
	for _, truth := range p.Truth {
		if truth.ClassOf[row] < 0 {
			return append(line, render.Null(), render.Null())
		}
		line = append(line, render.Real(truth.Values[row]), render.Real(predicted-truth.Values[row]))
	}
	return line
}

func (p Predictions) classCells() func([]render.Cell, int) []render.Cell {
	counts := p.Training.Counts()
	return func(line []render.Cell, row int) []render.Cell {
		chosen, winners := p.Class(row, counts)
		var tied []string
		for _, class := range winners {
			if class != chosen {
				tied = append(tied, p.Training.Classes[class])
			}
		}
		line = append(line, render.Text(p.Training.Classes[chosen]), render.Text(strings.Join(tied, "; ")))
		if p.New {
			line = append(line, render.Real(slices.MaxFunc(p.Predictions[row], func(a, b knn.Vote) int { return cmp.Compare(a.Weight, b.Weight) }).Weight))
		}
		for _, truth := range p.Truth {
			class := truth.ClassOf[row]
			if class < 0 {
				return append(line, render.Null(), render.Null())
			}
			line = append(line, render.Text(truth.Classes[class]), render.Real(score.Miss{Class: class, Winners: winners}.Credit()))
		}
		return line
	}
}
