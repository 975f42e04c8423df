package whichnorm_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"whichnorm"
)

func ExampleNewSparseMatrix() {
	// Three rows of a million columns. The first has 3 in column 7 and 4 in column 999999.
	x := whichnorm.NewSparseMatrix(3, 1_000_000, []int{0, 2, 3, 4}, []int{7, 999_999, 7, 12}, []float64{3, 4, 3, 9})
	index, err := whichnorm.NewIndex(x, whichnorm.Manhattan)
	if err != nil {
		panic(err)
	}
	found, err := index.SearchSelf(context.Background(), 1)
	fmt.Println(found.Indices, found.Distances, err)
	// Output: [1 0 1] [4 4 12] <nil>
}

func TestFaultsOfSparseMatricesAreNamed(t *testing.T) {
	one := []float64{1}
	for want, x := range map[string]whichnorm.Matrix{
		"indices[0] is 5":           whichnorm.NewSparseMatrix(1, 5, []int{0, 1}, []int{5}, one),
		"indptr has 2":              whichnorm.NewSparseMatrix(2, 5, []int{0, 1}, []int{0}, one),
		"never fall":                whichnorm.NewSparseMatrix(2, 5, []int{0, 2, 1}, []int{0}, one),
		"2 indices and 1 values":    whichnorm.NewSparseMatrix(1, 5, []int{0, 1}, []int{0, 1}, one),
		"past the limit":            whichnorm.NewSparseMatrix(1, 1<<40, []int{0, 1}, []int{0}, one),
		"row 2, column 4 holds NaN": whichnorm.NewSparseMatrix(2, 5, []int{0, 0, 1}, []int{3}, []float64{math.NaN()}),
	} {
		if _, err := whichnorm.NewIndex(x, whichnorm.Euclidean); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
