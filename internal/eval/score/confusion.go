package score

import (
	"cmp"
	"slices"

	"whichnorm/internal/data/dataset"
)

// Cell is the number of one class's rows that went to another, or to itself.
type Cell struct {
	Class, Predicted int32
	Rows             float64
}

// Confusion returns the cells of the confusion matrix that are not 0, by class and
// then by predicted class.
func (o Outcomes) Confusion(truth dataset.Label) []Cell {
	var cells []Cell
	for class, margin := range o.Margins(truth) {
		if margin.Right > 0 {
			cells = append(cells, Cell{int32(class), int32(class), margin.Right})
		}
	}
	wrong := make(map[Cell]float64)
	for _, miss := range o {
		for _, winner := range miss.Winners {
			if winner != miss.Class {
				wrong[Cell{Class: miss.Class, Predicted: winner}] += float64(len(miss.Rows)) / float64(len(miss.Winners))
			}
		}
	}
	for cell, rows := range wrong {
		cells = append(cells, Cell{cell.Class, cell.Predicted, rows})
	}
	slices.SortFunc(cells, func(a, b Cell) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Predicted, b.Predicted))
	})
	return cells
}
