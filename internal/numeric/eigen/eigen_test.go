package eigen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/matrix/matrixtest"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/cpu"
)

func normal(rows, cols int) *matrix.Dense {
	return matrixtest.Normal(random.New(1, "eigen", rows, cols), rows, cols)
}

func symmetric(n int, cell func(i, j int) float64) *matrix.Dense {
	a := matrix.New(n, n)
	for i := range n {
		for j := i; j < n; j++ {
			a.Row(i)[j] = cell(i, j)
			a.Row(j)[i] = a.At(i, j)
		}
	}
	return a
}

func clone(a *matrix.Dense) *matrix.Dense {
	return &matrix.Dense{Rows: a.Rows, Cols: a.Cols, Data: slices.Clone(a.Data)}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// check compares the values with gonum's, and the first m vectors with their definition.
func check(t rapid.TB, a *matrix.Dense, m int) {
	ctx, n := context.Background(), a.Rows
	d := must(Decompose(ctx, clone(a)))
	var oracle mat.EigenSym
	oracle.Factorize(mat.NewSymDense(n, a.Data), false)
	want := oracle.Values(nil)
	slices.Reverse(want)
	tolerance := 1e-13 * floats.Norm(want, math.Inf(1))
	vectors := must(d.Vectors(ctx, m))
	images := must(linalg.Product(ctx, linalg.Of(vectors), linalg.Of(a)))
	for i, value := range d.Values {
		if !(math.Abs(value-want[i]) <= tolerance) {
			t.Fatalf("value %d of %d is %v, want %v", i, n, value, want[i])
		}
	}
	for i := range m {
		floats.AddScaled(images.Row(i), -d.Values[i], vectors.Row(i))
		if residual := floats.Norm(images.Row(i), math.Inf(1)); !(residual <= tolerance) {
			t.Fatalf("vector %d of %d has residual %v", i, n, residual)
		}
		for j := range i + 1 {
			if dot := floats.Dot(vectors.Row(i), vectors.Row(j)); !(math.Abs(dot-indicator(i == j)) <= 1e-13) {
				t.Fatalf("vectors %d and %d of %d have product %v", i, j, n, dot)
			}
		}
	}
}

func TestHardMatrices(t *testing.T) {
	for _, n := range []int{1, 2, 3, 47, 48, 49, 50, 96, 97, 98, 211, 330} {
		noise := normal(n, n)
		for name, cell := range map[string]func(i, j int) float64{
			"random":   noise.At,
			"huge":     func(i, j int) float64 { return 1e290 * noise.At(i, j) },
			"tiny":     func(i, j int) float64 { return 1e-290 * noise.At(i, j) },
			"zero":     func(i, j int) float64 { return 0 },
			"ones":     func(i, j int) float64 { return 1 },
			"cluster":  func(i, j int) float64 { return indicator(i == j) + 1e-14*noise.At(i, j) },
			"copies":   func(i, j int) float64 { return noise.At(min(i%7, j%7), max(i%7, j%7)) },
			"graded":   func(i, j int) float64 { return math.Ldexp(noise.At(i, j), -2*(i+j)) },
			"hilbert":  func(i, j int) float64 { return 1 / float64(1+i+j) },
			"toeplitz": func(i, j int) float64 { return 2*indicator(i == j) - indicator(j == i+1) },
			"glued wilkinson": func(i, j int) float64 {
				return indicator(i == j)*math.Abs(float64(i%21-10)) + indicator(j == i+1)*(indicator(j%21 != 0)+1e-9)
			},
		} {
			t.Run(fmt.Sprint(name, n), func(t *testing.T) { check(t, symmetric(n, cell), n) })
		}
	}
}

func TestSparseMatricesOfMixedSizes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 120).Draw(t, "n")
		rng := random.New(rapid.Uint64().Draw(t, "seed"), "cells")
		density, octaves := rapid.Float64Range(0.01, 1).Draw(t, "density"), rapid.IntRange(1, 80).Draw(t, "octaves")
		check(t, symmetric(n, func(i, j int) float64 {
			return indicator(rng.Float64() < density) * math.Ldexp(float64(rng.IntN(5)-2), -rng.IntN(octaves))
		}), rapid.IntRange(0, n).Draw(t, "m"))
	})
}

func TestPathsAndThreadsGiveTheSameBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	a := symmetric(301, normal(301, 301).At)
	var first []float64
	for i, path := range append(cpu.Available(), cpu.Best) {
		runtime.GOMAXPROCS(1 + i)
		d := must(decompose(t.Context(), kernelsOf[path], clone(a)))
		got := slices.Concat(d.Values, must(d.Vectors(t.Context(), 60)).Data)
		if first == nil {
			first = got
		} else if !slices.Equal(got, first) {
			t.Errorf("%v on %d threads differs from the portable path on one", path, 1+i)
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := Decompose(t.Context(), matrix.FromRows([][]float64{{1, math.Inf(1)}, {math.Inf(1), 1}})); err == nil {
		t.Error("an infinite cell was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Decompose(ctx, normal(100, 100)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gives %v", err)
	}
	if d := must(Decompose(t.Context(), matrix.New(0, 0))); len(d.Values) != 0 {
		t.Errorf("an empty matrix has values %v", d.Values)
	}
}

func BenchmarkAllVectors(b *testing.B) {
	a := symmetric(1000, normal(1000, 1000).At)
	for b.Loop() {
		must(must(Decompose(b.Context(), clone(a))).Vectors(b.Context(), a.Rows))
	}
}
