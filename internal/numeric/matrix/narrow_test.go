package matrix

import (
	"context"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func checkReadsLike[T Number](t *rapid.T, cell *rapid.Generator[T]) {
	cols := rapid.IntRange(1, 40).Draw(t, "columns")
	rows := rapid.IntRange(1, 400/cols).Draw(t, "rows")
	cells, want := rapid.SliceOfN(cell, rows*cols, rows*cols).Draw(t, "cells"), New(rows, cols)
	for i, v := range cells {
		want.Data[i] = float64(v)
	}
	m := Borrow(rows, cols, cells)
	low, high := m.Bounds(0, rows)
	for j := range cols {
		if column := want.Column(j); low[j] != slices.Min(column) || high[j] != slices.Max(column) {
			t.Fatalf("column %v has the bounds %v and %v", column, low[j], high[j])
		}
	}
	if !slices.Equal(m.Wide(context.Background()).Data, want.Data) || !slices.Equal(m.Column(cols-1), want.Column(cols-1)) ||
		!slices.Equal(SelectRows(m, []int{rows - 1}).Data, want.Row(rows-1)) {
		t.Fatalf("%v is read as other numbers", cells)
	}
}

func TestANarrowMatrixReadsLikeItsFloat64Copy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkReadsLike(t, rapid.Float32())
		checkReadsLike(t, rapid.Uint8())
	})
}

func checkFindsFirst[T float32 | float64](t *rapid.T, largest T) {
	cells := slices.Repeat([]T{largest, -largest, 0}, rapid.IntRange(1, 32).Draw(t, "rows"))
	want := rapid.IntRange(-1, len(cells)-1).Draw(t, "place")
	if want >= 0 {
		cells[want] = T(rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}).Draw(t, "cell"))
	}
	if got := Borrow(len(cells)/3, 3, cells).FirstNonFinite(context.Background()); got != want {
		t.Fatalf("found place %d in %v, want %d", got, cells, want)
	}
}

func TestTheFirstNonFiniteCellIsFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkFindsFirst[float32](t, math.MaxFloat32)
		checkFindsFirst[float64](t, math.MaxFloat64)
	})
}
