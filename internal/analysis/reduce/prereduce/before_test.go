package prereduce

import (
	"slices"
	"strconv"
	"testing"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

func noise(seed uint64) (*matrix.Dense, dataset.Label) {
	r, x, classes := random.New(seed, "test"), matrix.New(60, 12), make([]string, 60)
	for i := range x.Data {
		x.Data[i] = r.NormFloat64()
	}
	for row := range classes {
		classes[row] = strconv.Itoa(r.IntN(3))
	}
	return x, dataset.NewLabel("", classes)
}

func TestAFoldsOwnRowsDoNotSwayItsColumns(t *testing.T) {
	for _, method := range []reduce.Method{reduce.Forward, reduce.Backward, reduce.Exhaustive, reduce.Pareto} {
		for fold := range uint8(split.Folds) {
			x, label := noise(1)
			foldOf := split.Deal(t.Context(), x, label, nil, 1)
			pick := func() [split.Folds][]int {
				columns, err := InFolds(t.Context(), reduce.Options{Method: method, Dims: 3}, x, label, foldOf)
				if err != nil {
					t.Fatal(err)
				}
				return columns
			}
			first := pick()
			other, otherLabel := noise(2)
			for row := range x.Rows {
				if foldOf[row] == fold {
					label.ClassOf[row] = otherLabel.ClassOf[row]
					copy(x.Row(row), other.Row(row))
				}
			}
			second := pick()
			if !slices.Equal(first[fold], second[fold]) || slices.EqualFunc(first[:], second[:], slices.Equal) {
				t.Errorf("%s: new rows in fold %d turn %v into %v; only the other folds should change", method, fold, first, second)
			}
		}
	}
}

func TestNoBitFollowsTheOrderOfRows(t *testing.T) {
	x, label := noise(1)
	copy(x.Row(7), x.Row(50))
	order := random.New(3, "test").Perm(x.Rows)
	for _, name := range reduce.Names() {
		options := reduce.Options{Method: reduce.Method(name), Dims: 3}
		if options.Method == reduce.Degree {
			continue
		}
		want, err := Fit(t.Context(), options, x, dataset.Labels{label})
		got, shuffledErr := Fit(t.Context(), options, matrix.SelectRows(x, order), dataset.Labels{selectRows(label, order)})
		if err != nil || shuffledErr != nil {
			t.Fatal(err, shuffledErr)
		}
		if !slices.Equal(got.Rows.Data, matrix.SelectRows(want.Rows, order).Data) || !slices.Equal(want.Rows.Row(7), want.Rows.Row(50)) {
			t.Errorf("%s follows the order of the rows, or sets copies apart", name)
		}
	}
}

func TestJointHasAClassForEachCombination(t *testing.T) {
	joint := Joint(dataset.Labels{dataset.NewLabel("", []string{"a", "a", "b", "a"}), dataset.NewLabel("", []string{"x", "y", "x", "x"})})
	if want := []int32{0, 1, 2, 0}; !slices.Equal(joint.ClassOf, want) {
		t.Errorf("got %v, want %v", joint.ClassOf, want)
	}
}
