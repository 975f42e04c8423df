package prereduce

import (
	"context"
	"fmt"
	"slices"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
)

// InFolds returns, for each fold, the columns that a method picks from the other
// folds' rows and labels alone. A fold without rows repeats the first one's. No
// such method depends on the columns' scales.
func InFolds(ctx context.Context, o reduce.Options, x *matrix.Dense, label dataset.Label, foldOf []uint8) (columns [split.Folds][]int, err error) {
	if x, err = x.ExpandedFor("a reduction"); err != nil {
		return columns, err
	}
	order := ownOrder(ctx, x)
	for fold := range uint8(split.Folds) {
		others := slices.DeleteFunc(slices.Clone(order), func(row int) bool { return foldOf[row] == fold })
		if len(others) == x.Rows {
			columns[fold] = columns[0]
			continue
		}
		seen := selectRows(label, others)
		if len(others) == 0 || slices.Min(seen.ClassOf) == slices.Max(seen.ClassOf) {
			return columns, fmt.Errorf("%s picks columns without the rows that it is scored on, and that leaves it one class to go by; it needs two classes that each have two rows or groups, so add rows or use a method that reads no label, such as pca", o)
		}
		model, err := fit(ctx, o, matrix.SelectRows(x, others), seen)
		if err != nil {
			return columns, fmt.Errorf("%s, on the %d rows outside fold %d: %w", o, len(others), fold+1, err)
		}
		columns[fold] = model.Columns
	}
	return columns, nil
}

// Joint returns the only label or, of several, one with a class for each combination.
func Joint(labels dataset.Labels) dataset.Label {
	if len(labels) == 1 {
		return labels[0]
	}
	names := make([]string, len(labels[0].ClassOf))
	for _, label := range labels {
		for row, class := range label.ClassOf {
			names[row] += fmt.Sprint(class, " ")
		}
	}
	return dataset.NewLabel("", names)
}

func selectRows(label dataset.Label, rows []int) dataset.Label {
	classOf := make([]int32, len(rows))
	for i, row := range rows {
		classOf[i] = label.ClassOf[row]
	}
	label.ClassOf = classOf
	return label
}
