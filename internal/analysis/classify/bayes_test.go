package classify

import (
	"slices"
	"testing"

	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
)

func TestNaiveBayes(t *testing.T) {
	column := func(values ...float64) *matrix.Dense { return &matrix.Dense{Rows: len(values), Cols: 1, Data: values} }
	// Class 0 has no rows. Class 1 is N(0, 1) with twice the prior of class 2, N(0, 9),
	// so they cross where x² (1 - 1/9) = 2 ln 6, at 2.008. Class 3 is one point.
	train := split.Rows{Dense: column(-1, 1, -1, 1, -3, 3, 7), ClassOf: []int32{1, 1, 1, 1, 2, 2, 3}, Classes: 4}
	if got, want := naiveBayes(train, column(0, 2, 2.02, -2.02, 7, 7.1)), []int32{1, 1, 2, 2, 3, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
