package dataset

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// Binary and one-hot tables have rows that are rearrangements of each other, and
// columns with equal contents.
func TestOrderIgnoresTheOrderOfRowsAndColumns(t *testing.T) {
	for seed := range uint64(60) {
		r := random.New(seed, "test")
		m, label := matrix.New(120, 8), Label{ClassOf: make([]int32, 120)}
		for j := range m.Cols {
			for _, row := range r.Perm(m.Rows)[:30] {
				m.Row(row)[j] = 1
			}
		}
		var groups, movedGroups Groups
		rowOrder, movedLabel := r.Perm(m.Rows), Label{}
		for row := range m.Rows {
			label.ClassOf[row] = r.Int32N(2)
			if seed%2 == 0 {
				groups = append(groups, r.Int32N(40))
			}
		}
		for _, row := range rowOrder {
			movedLabel.ClassOf = append(movedLabel.ClassOf, label.ClassOf[row])
			if groups != nil {
				movedGroups = append(movedGroups, 50-groups[row])
			}
		}
		before := Order(t.Context(), m, Labels{label}, groups)
		after := Order(t.Context(), matrix.SelectColumns(matrix.SelectRows(m, rowOrder), r.Perm(m.Cols)), Labels{movedLabel}, movedGroups)
		var want, got []string
		for i, row := range rowOrder {
			content := fmt.Sprint(m.Row(row), label.ClassOf[row])
			want, got = append(want, fmt.Sprint(before.Of[row], content)), append(got, fmt.Sprint(after.Of[i], content))
		}
		slices.Sort(want)
		slices.Sort(got)
		if !slices.Equal(got, want) || int(slices.Max(after.Of)) != after.Count-1 {
			t.Fatalf("seed %d: shuffling gave the units other rows", seed)
		}
	}
}

func TestArrangeGivesOneTableForEveryOrder(t *testing.T) {
	for seed := range uint64(30) {
		r := random.New(seed, "test")
		table := Table{Features: matrix.New(80, 6), Labels: Labels{NewTarget("y", make([]float64, 80))}, Groups: make(Groups, 80)}
		for i := range table.Features.Data {
			table.Features.Data[i] = float64(r.IntN(3))
		}
		for row := range table.Groups {
			table.Groups[row], table.Labels[0].Values[row] = r.Int32N(30), float64(r.IntN(4))
		}
		var rows []int32
		for _, row := range r.Perm(80) {
			rows = append(rows, int32(row))
		}
		moved := table.Select(rows)
		moved.Features = matrix.SelectColumns(moved.Features, r.Perm(6))
		want, got := Arrange(t.Context(), table, 1), Arrange(t.Context(), moved, 1)
		if back := matrix.SelectColumns(matrix.SelectRows(moved.Features, got.Origin.Rows), got.Origin.Features); !reflect.DeepEqual(back, got.Features) {
			t.Fatalf("seed %d: Origin does not lead back to the table", seed)
		}
		if want.Origin, got.Origin = (Origin{}), (Origin{}); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: shuffling gave another table", seed)
		}
	}
}
