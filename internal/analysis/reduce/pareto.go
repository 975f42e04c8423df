package reduce

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// A ParetoRanking holds the values of one kind of thing, highest first. The first Kept
// are at or above the mean, where the Pareto curve's slope falls to 45°.
type ParetoRanking struct {
	Items []ParetoItem
	Kept  int
}

// A ParetoItem is a column, a class, or interval i of column j with Index j*intervals + i.
type ParetoItem struct {
	Index int
	Value float64
}

// A ParetoRound is one step of pruning.
type ParetoRound struct{ Columns, Intervals, Classes ParetoRanking }

// First returns the indices of the count highest items.
func (r ParetoRanking) First(count int) []int {
	indices := make([]int, min(count, len(r.Items)))
	for i := range indices {
		indices[i] = r.Items[i].Index
	}
	return indices
}

// paretoPrune cuts each column's range into equal intervals, and prunes that many times,
// each time among the columns that the last round kept. Constant columns and
// classes without rows take no part.
func paretoPrune(ctx context.Context, x *matrix.Dense, label dataset.Label, intervals, rounds int) ([]ParetoRound, error) {
	scaler, columns, sizes := scale.Fit(ctx, scale.MinMax, x), x.VaryingColumns(), label.Counts()
	var classes []int
	for class, size := range sizes {
		if size > 0 {
			classes = append(classes, class)
		}
	}
	switch {
	case len(classes) < 2:
		return nil, errors.New("the label has one class, so no column tells anything about it; choose another label")
	case len(columns) == 0:
		return nil, errors.New("every column is constant, so there is nothing to prune")
	case float64(x.Cols)*float64(intervals)*float64(len(sizes)) > 1e8:
		return nil, errors.New("columns times intervals times classes is past the limit of 100 million; use fewer intervals, or a label with fewer classes")
	}
	t := tally{matrix.New(x.Cols*intervals, len(sizes)), intervals, x.Rows, sizes, classes}
	parallel.Ranges(ctx, x.Cols, 64, func(from, to int) {
		for row, class := range label.ClassOf {
			for j := from; j < to; j++ {
				share := (float64(x.At(row, j)*scaler[j].Unit) - scaler[j].Origin) / scaler[j].Spread
				t.counts.Row(j*intervals + min(int((share+slack)*float64(intervals)), intervals-1))[class]++
			}
		}
	})
	var all []ParetoRound
	for range rounds {
		round := t.prune(columns)
		if all = append(all, round); round.Columns.Kept == len(columns) {
			break
		}
		columns = slices.Sorted(slices.Values(round.Columns.First(round.Columns.Kept)))
	}
	return all, nil
}

type tally struct {
	counts          *matrix.Dense // Of each class in each interval.
	intervals, rows int
	sizes, classes  []int // Each class's rows, and the classes that have any.
}

func (t tally) prune(columns []int) ParetoRound {
	unit := math.Log2(float64(len(t.classes))) / math.Log2(float64(t.rows)*float64(len(columns)))
	information := matrix.New(len(columns)*t.intervals, len(t.classes))
	var ofColumns, ofIntervals, ofClasses []ParetoItem
	for place, j := range columns {
		sum := 0.0
		for i := range t.intervals {
			counts, row := t.counts.Row(j*t.intervals+i), information.Row(place*t.intervals+i)
			inInterval := floats.Sum(counts)
			for c, class := range t.classes {
				if counts[class] > 0 {
					row[c] = unit * math.Log2(counts[class]*float64(t.rows)/(inInterval*float64(t.sizes[class])))
				}
			}
			value := stat.StdDev(row, nil)
			ofIntervals, sum = append(ofIntervals, ParetoItem{j*t.intervals + i, value}), sum+value
		}
		ofColumns = append(ofColumns, ParetoItem{j, sum / float64(t.intervals)})
	}
	for c, class := range t.classes {
		ofClasses = append(ofClasses, ParetoItem{class, stat.StdDev(information.Column(c), nil)})
	}
	return ParetoRound{rank(ofColumns), rank(ofIntervals), rank(ofClasses)}
}

func rank(items []ParetoItem) ParetoRanking {
	slices.SortStableFunc(items, func(a, b ParetoItem) int { return cmp.Compare(b.Value, a.Value) })
	r, sum := ParetoRanking{Items: items}, 0.0
	for _, item := range items {
		sum += item.Value
	}
	for r.Kept < len(items) && items[r.Kept].Value >= sum/float64(len(items))*(1-slack) {
		r.Kept++
	}
	return r
}
