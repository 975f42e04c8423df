// Package split divides a table's rows into folds for cross-validation, or again and
// again into training and test rows, and compares methods across such splits.
package split

import (
	"cmp"
	"context"
	"math"
	"slices"

	"whichnorm/internal/data/copies"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// Folds is the number of folds. A table with fewer rows or groups leaves some empty.
const Folds = 5

// Deal returns each row's fold. Classes are spread evenly, groups and equal rows
// stay together, and the order of rows and columns plays no part.
func Deal(ctx context.Context, features *matrix.Dense, label dataset.Label, groups dataset.Groups, seed uint64) []uint8 {
	units := dataset.Order(ctx, features, dataset.Labels{label}, withCopies(ctx, features, groups))
	// A unit counts towards the first of its classes.
	sizes, classes := make([]int, units.Count), slices.Repeat([]int32{math.MaxInt32}, units.Count)
	for row, unit := range units.Of {
		sizes[unit]++
		classes[unit] = min(classes[unit], label.ClassOf[row])
	}
	order := random.New(seed, "folds").Perm(units.Count)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(classes[a], classes[b]), sizes[b]-sizes[a]) })

	foldOfUnit := make([]uint8, units.Count)
	var ofClass, inAll [Folds]int
	for i, unit := range order {
		if i > 0 && classes[unit] != classes[order[i-1]] {
			clear(ofClass[:])
		}
		emptiest := 0
		for fold := range Folds {
			if cmp.Or(ofClass[fold]-ofClass[emptiest], inAll[fold]-inAll[emptiest]) < 0 {
				emptiest = fold
			}
		}
		foldOfUnit[unit] = uint8(emptiest)
		ofClass[emptiest] += sizes[unit]
		inAll[emptiest] += sizes[unit]
	}
	foldOf := make([]uint8, features.Rows)
	for row, unit := range units.Of {
		foldOf[row] = foldOfUnit[unit]
	}
	return foldOf
}

// withCopies joins equal rows to the groups, unless that puts more than a fold's
// share of the table in one. Such data is so coarse that new rows would repeat old
// ones, and leaving a pattern out altogether would hide what predicts it.
func withCopies(ctx context.Context, features *matrix.Dense, groups dataset.Groups) dataset.Groups {
	joined, _ := copies.Resolve(ctx, features, nil, groups, copies.Group)
	if largest(joined) > max(largest(groups), features.Rows/Folds) {
		return groups
	}
	return joined
}

func largest(groups dataset.Groups) (rows int) {
	sizes := make(map[int32]int)
	for _, group := range groups {
		sizes[group]++
		rows = max(rows, sizes[group])
	}
	return rows
}
