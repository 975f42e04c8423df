package main

import (
	"math/rand/v2"
	"strconv"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
)

// A scenario is a kind of table. Its cells start as standard normal.
type scenario struct {
	name    string
	cols    int
	measure score.Measure
	shares  []float64                             // Of the classes.
	group   int                                   // Rows that share a class and a centre, if not 0.
	change  func(r *rand.Rand, cell cell) float64 // What becomes of each cell, if not nil.
	rows    int
	forward int // The columns that forward selection keeps, inside folds, if not 0.
}

type cell struct {
	value         float64
	column, class int
}

func scenarios() []scenario {
	even, uneven := []float64{0.5, 0.5}, []float64{0.9, 0.1}
	ten := []float64{0.25, 0.2, 0.15, 0.1, 0.1, 0.05, 0.05, 0.05, 0.03, 0.02}
	return []scenario{
		{"random", 5, score.Accuracy, even, 0, nil, 300, 0},
		{"random", 20, score.Accuracy, even, 0, nil, 300, 0},
		{"random", 50, score.Accuracy, even, 0, nil, 300, 0},
		{"outliers", 20, score.Accuracy, even, 0, shiftWithOutliers, 300, 0},
		{"shift", 5, score.Accuracy, even, 0, shiftFirstColumn, 300, 0},
		{"shift", 20, score.Accuracy, even, 0, shiftFirstColumn, 300, 0},
		{"shift", 50, score.Accuracy, even, 0, shiftFirstColumn, 300, 0},
		{"random 9:1", 5, score.Accuracy, uneven, 0, nil, 300, 0},
		{"random 9:1", 5, score.BalancedAccuracy, uneven, 0, nil, 300, 0},
		{"random 9:1", 5, score.MacroF1, uneven, 0, nil, 300, 0},
		{"random, 10 classes", 5, score.Accuracy, ten, 0, nil, 300, 0},
		{"random, 10 classes", 5, score.BalancedAccuracy, ten, 0, nil, 300, 0},
		{"random, 10 classes", 5, score.MacroF1, ten, 0, nil, 300, 0},
		{"random, 60 groups", 5, score.Accuracy, even, 5, nil, 300, 0},
		{"random, 15 groups", 5, score.BalancedAccuracy, even, 20, nil, 300, 0},
		{"random, binary cells", 5, score.Accuracy, even, 0, binary, 300, 0},
		{"random, forward:5", 20, score.Accuracy, even, 0, nil, 300, 5},
		{"random, 100 rows, forward:5", 2000, score.Accuracy, even, 0, nil, 100, 5},
		{"random, 100 rows, forward:1", 20, score.Accuracy, even, 0, nil, 100, 1},
		{"shift, forward:1", 50, score.Accuracy, even, 0, shiftFirstColumn, 300, 1},
	}
}

// shiftWithOutliers favours a small p, which a wild cell sways less.
func shiftWithOutliers(r *rand.Rand, c cell) float64 {
	if r.Float64() < 0.1 {
		c.value += 6 * r.NormFloat64()
	}
	return c.value + 0.9*float64(c.class)
}

func shiftFirstColumn(_ *rand.Rand, c cell) float64 {
	if c.column == 0 {
		return c.value + 1.5*float64(c.class)
	}
	return c.value
}

func binary(_ *rand.Rand, c cell) float64 {
	if c.value > 0 {
		return 1
	}
	return 0
}

func (s scenario) draw(r *rand.Rand) (knn.Problem, dataset.Label) {
	p, classes := knn.Problem{Rows: matrix.New(s.rows, s.cols)}, make([]string, s.rows)
	class, centre := 0, make([]float64, s.cols)
	for row := range s.rows {
		if row%max(1, s.group) == 0 {
			class = s.drawClass(r)
		}
		if s.group > 0 {
			p.Groups = append(p.Groups, int32(row/s.group))
			for j := 0; row%s.group == 0 && j < s.cols; j++ {
				centre[j] = 2 * r.NormFloat64()
			}
		}
		classes[row] = strconv.Itoa(class)
		for j := range centre {
			x := centre[j] + r.NormFloat64()
			if s.change != nil {
				x = s.change(r, cell{x, j, class})
			}
			p.Rows.Row(row)[j] = x
		}
	}
	return p, dataset.NewLabel("class", classes)
}

func (s scenario) drawClass(r *rand.Rand) int {
	left := r.Float64()
	for class, share := range s.shares {
		if left -= share; left < 0 {
			return class
		}
	}
	return 0
}
