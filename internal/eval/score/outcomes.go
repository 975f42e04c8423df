package score

import (
	"cmp"
	"slices"
)

// A Miss is the rows of one class whose votes had the same winners, other than
// that class alone. Each of m winners gets 1/m of each row.
type Miss struct {
	Class   int32
	Winners []int32 // Rising.
	Rows    []int32
}

// Credit returns the share of each row that goes to its own class.
func (m Miss) Credit() float64 {
	if _, won := slices.BinarySearch(m.Winners, m.Class); won {
		return 1 / float64(len(m.Winners))
	}
	return 0
}

// Outcomes is a sparse confusion matrix that remembers its rows. A row that it
// does not list went wholly to its own class. It is sorted by class and then by
// winners, so sums over it do not depend on the order of rows.
type Outcomes []Miss

// Cell is the number of one class's rows that went to another, or to itself.
type Cell struct {
	Class, Predicted int32
	Rows             float64
}

// confusion returns the cells that are not 0, by class and then by predicted class.
func (o Outcomes) confusion(counts []int) []Cell {
	var cells []Cell
	for class, margin := range o.Margins(counts) {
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
