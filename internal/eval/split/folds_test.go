package split

import (
	"slices"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// table has classes of 60, 30 and 10 rows, and cells with the given number of levels.
func table(levels int) (*matrix.Dense, dataset.Label) {
	r, x := random.New(1, "test"), matrix.New(100, 2)
	for i := range x.Data {
		x.Data[i] = float64(r.IntN(levels))
	}
	return x, dataset.NewLabel("", slices.Concat(slices.Repeat([]string{"a"}, 60), slices.Repeat([]string{"b"}, 30), slices.Repeat([]string{"c"}, 10)))
}

func TestEveryFoldHasItsShareOfEachClass(t *testing.T) {
	for _, levels := range []int{2, 1 << 30} { // Four patterns cannot be kept together.
		x, label := table(levels)
		var counts [Folds][3]int
		for row, fold := range Deal(t.Context(), x, label, nil, 1) {
			counts[fold][label.ClassOf[row]]++
		}
		for _, count := range counts {
			if count != [3]int{12, 6, 2} {
				t.Fatalf("with %d levels the folds hold %v", levels, counts)
			}
		}
	}
}

func TestGroupsAndCopiesStayTogetherInAnyOrder(t *testing.T) {
	x, label := table(1 << 30)
	groups := make(dataset.Groups, x.Rows)
	for row := range groups {
		groups[row] = int32(row % 25)
	}
	for row := 0; row < 10; row += 2 {
		copy(x.Row(row), x.Row(99-row))
	}
	foldOf := Deal(t.Context(), x, label, groups, 1)
	for a := range x.Rows {
		for b := range a {
			if (groups[a] == groups[b] || slices.Equal(x.Row(a), x.Row(b))) && foldOf[a] != foldOf[b] {
				t.Fatalf("rows %d and %d are apart", a, b)
			}
		}
	}
	if slices.Equal(foldOf, Deal(t.Context(), x, label, groups, 2)) {
		t.Error("the seed changes nothing")
	}
	order, moved, regrouped := random.New(2, "test").Perm(x.Rows), label, make(dataset.Groups, x.Rows)
	moved.ClassOf = make([]int32, x.Rows)
	for i, row := range order {
		moved.ClassOf[i], regrouped[i] = label.ClassOf[row], 24-groups[row]
	}
	for i, fold := range Deal(t.Context(), matrix.SelectColumns(matrix.SelectRows(x, order), []int{1, 0}), moved, regrouped, 1) {
		if fold != foldOf[order[i]] {
			t.Fatalf("shuffling moves row %d to another fold", order[i])
		}
	}
}
