package linalg

import (
	"slices"
	"testing"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/cpu"
)

func TestSymmetricProductReadsTheUpperTriangle(t *testing.T) {
	r := random.New(1, "test")
	for _, n := range []int{1, 7, 145, 531} {
		upper, b := inner(r, n, n), inner(r, n, 29)
		whole := upper.clone()
		for i := range n {
			for j := range i {
				*whole.cell(i, j) = *whole.cell(j, i)
			}
		}
		want := matrix.New(n, b.Cols)
		addPlainly(Of(want), whole, b)
		for _, path := range cpu.Available() {
			got := matrix.New(n, b.Cols)
			err := multiplier{kernel: kernelOf[path], symmetric: true}.add(t.Context(), Of(got), upper, b)
			if err != nil || !slices.Equal(got.Data, want.Data) {
				t.Errorf("%v: the product of order %d differs from the plain loop (%v)", path, n, err)
			}
		}
	}
}

func TestDotsCountAsThePlainLoopDoes(t *testing.T) {
	r := random.New(1, "test")
	for _, depth := range []int{1, 5, 40} {
		a := inner(r, DotBlock+31, depth)
		products := matrix.New(a.Rows, a.Rows)
		addPlainly(Of(products), a, a.T())
		least := products.At(0, 0) // A product that equals the bound counts.
		var want [2][2]int64
		for i, product := range products.Data {
			if product >= least {
				want[i/a.Rows/DotBlock][i%a.Rows/DotBlock]++
			}
		}
		for _, path := range cpu.Available() {
			d := newDots(t.Context(), kernelOf[path], a)
			got := [2][2]int64{{d.Count(0, 0, least), d.Count(0, 1, least)}, {d.Count(1, 0, least), d.Count(1, 1, least)}}
			if got != want {
				t.Errorf("%v, depth %d: counts are %v, want %v", path, depth, got, want)
			}
		}
	}
}
