package main

import (
	"math/rand/v2"
	"strconv"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
)

// A scenario is a kind of table, and a way to compare on it. Its cells start as standard
// normal, and so does a numeric target.
type scenario struct {
	name       string
	rows, cols int
	measure    score.Measure
	shares     []float64                             // Of the classes.
	group      int                                   // Rows that share a label and a centre, if not 0.
	change     func(r *rand.Rand, cell cell) float64 // What becomes of each cell, if not nil.
	options    compare.Options
}

type cell struct {
	value, label float64
	column       int
}

func scenarios() []scenario {
	even, uneven := []float64{0.5, 0.5}, []float64{0.9, 0.1}
	ten := []float64{0.25, 0.2, 0.15, 0.1, 0.1, 0.05, 0.05, 0.05, 0.03, 0.02}
	var wide compare.Options
	grid, forward := compare.Options{Grid: true}, compare.Options{Reductions: []reduce.Options{{Method: reduce.Forward, Dims: 5}}}
	return []scenario{
		{"random", 300, 5, score.Accuracy, even, 0, nil, wide},
		{"random", 300, 50, score.Accuracy, even, 0, nil, wide},
		{"random", 100, 2000, score.Accuracy, even, 0, nil, wide},
		{"random 9:1", 300, 5, score.Accuracy, uneven, 0, nil, wide},
		{"random 9:1", 300, 5, score.BalancedAccuracy, uneven, 0, nil, wide},
		{"random 9:1", 300, 5, score.MacroF1, uneven, 0, nil, wide},
		{"random 9:1", 300, 5, score.AUC, uneven, 0, nil, wide},
		{"random, 10 classes", 300, 5, score.Accuracy, ten, 0, nil, wide},
		{"random, 60 groups", 300, 5, score.Accuracy, even, 5, nil, wide},
		{"random, 15 groups", 300, 5, score.BalancedAccuracy, even, 20, nil, wide},
		{"random, binary cells", 300, 5, score.Accuracy, even, 0, binary, wide},
		{"random target", 300, 5, score.R2, nil, 0, nil, wide},
		{"random target", 300, 20, score.MAE, nil, 0, nil, wide},
		{"random target, 60 groups", 300, 5, score.R2, nil, 5, nil, wide},
		{"random, grid", 300, 20, score.Accuracy, even, 0, nil, grid},
		{"random, forward:5", 300, 20, score.Accuracy, even, 0, nil, forward},
		{"shift", 300, 5, score.Accuracy, even, 0, shiftFirstColumn, wide},
		{"shift", 300, 50, score.Accuracy, even, 0, shiftFirstColumn, wide},
		{"shift 9:1", 300, 20, score.AUC, uneven, 0, shiftFirstColumn, wide},
		{"shift, target", 300, 20, score.R2, nil, 0, shiftFirstColumn, wide},
		{"outliers, grid", 300, 20, score.Accuracy, even, 0, shiftWithOutliers, grid},
	}
}

// shiftWithOutliers favours a small p, which a wild cell sways less.
func shiftWithOutliers(r *rand.Rand, c cell) float64 {
	if r.Float64() < 0.1 {
		c.value += 6 * r.NormFloat64()
	}
	return c.value + 0.9*c.label
}

func shiftFirstColumn(_ *rand.Rand, c cell) float64 {
	if c.column == 0 {
		return c.value + 1.5*c.label
	}
	return c.value
}

func binary(_ *rand.Rand, c cell) float64 {
	if c.value > 0 {
		return 1
	}
	return 0
}

func (s scenario) draw(r *rand.Rand) dataset.Table {
	t := dataset.Table{Features: matrix.New(s.rows, s.cols)}
	labels, classes, centre := make([]float64, s.rows), make([]string, s.rows), make([]float64, s.cols)
	for row := range s.rows {
		if labels[row] = labels[max(row-1, 0)]; row%max(1, s.group) == 0 {
			labels[row] = s.drawLabel(r)
		}
		if s.group > 0 {
			t.Groups = append(t.Groups, int32(row/s.group))
			for j := 0; row%s.group == 0 && j < s.cols; j++ {
				centre[j] = 2 * r.NormFloat64()
			}
		}
		classes[row] = strconv.Itoa(int(labels[row]))
		for j := range centre {
			x := centre[j] + r.NormFloat64()
			if s.change != nil {
				x = s.change(r, cell{x, labels[row], j})
			}
			t.Features.Row(row)[j] = x
		}
	}
	if t.Labels = (dataset.Labels{dataset.NewLabel("class", classes)}); s.measure.Numeric() {
		t.Labels[0] = dataset.NewTarget("target", labels)
	}
	return t
}

func (s scenario) drawLabel(r *rand.Rand) float64 {
	if s.measure.Numeric() {
		return r.NormFloat64()
	}
	left := r.Float64()
	for class, share := range s.shares {
		if left -= share; left < 0 {
			return float64(class)
		}
	}
	return 0
}
