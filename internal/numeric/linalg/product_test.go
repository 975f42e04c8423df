package linalg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/matrix/matrixtest"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/cpu"
)

func (v View) cell(i, j int) *float64 { return &v.data[i*v.rowStep+j*v.colStep] }

// inner returns a view, transposed or not, of the inside of a larger matrix.
func inner(r *rand.Rand, rows, cols int) View {
	if r.IntN(2) == 0 {
		return Of(matrixtest.Normal(r, cols+2, rows+3)).T().RowRange(1, rows+1).ColRange(1, cols+1)
	}
	return Of(matrixtest.Normal(r, rows+2, cols+3)).RowRange(1, rows+1).ColRange(1, cols+1)
}

func (v View) clone() View {
	v.data = slices.Clone(v.data)
	return v
}

func addPlainly(c, a, b View) {
	for i := range c.Rows {
		for j := range c.Cols {
			for k := range a.Cols {
				*c.cell(i, j) = math.FMA(*a.cell(i, k), *b.cell(k, j), *c.cell(i, j))
			}
		}
	}
}

// checkShape compares whole backing arrays, so a write beside the view shows too.
func checkShape(t rapid.TB, rows, depth, cols int, seed uint64) {
	r := random.New(seed, "test")
	a, b, c := inner(r, rows, depth), inner(r, depth, cols), inner(r, rows, cols)
	want := c.clone()
	addPlainly(want, a, b)
	wantGram := matrix.New(rows, rows)
	addPlainly(Of(wantGram), a, a.T())
	for _, path := range cpu.Available() {
		got := c.clone()
		if err := (multiplier{kernel: kernelOf[path]}).add(context.Background(), got, a, b); err != nil || !slices.Equal(got.data, want.data) {
			t.Fatalf("%v: the %d x %d x %d product differs from the plain loop (%v)", path, rows, depth, cols, err)
		}
		if got, err := gram(context.Background(), kernelOf[path], a.T()); err != nil || !slices.Equal(got.Data, wantGram.Data) {
			t.Fatalf("%v: the Gram matrix of %d x %d differs from the plain loop (%v)", path, depth, rows, err)
		}
	}
}

func TestEveryPathMatchesThePlainLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(0, 60)
		checkShape(t, size.Draw(t, "rows"), size.Draw(t, "depth"), size.Draw(t, "cols"), rapid.Uint64().Draw(t, "seed"))
	})
	for seed := range uint64(2) {
		checkShape(t, blockRows+61, blockDepth+3, blockCols+5, seed)
		checkShape(t, 9, 60, stripCols+25, seed)
	}
}

func TestGramAcrossStrips(t *testing.T) {
	a := matrixtest.Normal(random.New(1, "test"), 1, stripCols+30)
	got, _ := Gram(t.Context(), Of(a))
	for i, x := range a.Data {
		for j, y := range a.Data {
			if got.At(i, j) != x*y {
				t.Fatalf("cell %d, %d is %v, want %v", i, j, got.At(i, j), x*y)
			}
		}
	}
}

func TestSlabsDependOnShapeAlone(t *testing.T) {
	a := Of(matrixtest.Normal(random.New(1, "test"), 5*minSlabDepth+7, 27))
	plain := matrix.New(27, 27)
	addPlainly(Of(plain), a.T(), a)
	want, _ := Product(t.Context(), a.T(), a)
	for i, x := range want.Data {
		if math.Abs(x-plain.Data[i]) > 1e-9 {
			t.Fatalf("cell %d is %v, want %v", i, x, plain.Data[i])
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, path := range cpu.Available() {
		for _, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			if got, _ := gram(t.Context(), kernelOf[path], a); !slices.Equal(got.Data, want.Data) {
				t.Errorf("%v on %d threads gives other bits", path, threads)
			}
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Gram(ctx, Of(matrix.New(300, 300))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func BenchmarkProduct(b *testing.B) {
	for _, path := range cpu.Available() {
		for _, n := range []int{64, 1500} {
			b.Run(fmt.Sprintf("%v/%d", path, n), func(b *testing.B) {
				a, c := Of(matrixtest.Normal(random.New(1, "test"), n, n)), Of(matrix.New(n, n))
				for b.Loop() {
					_ = multiplier{kernel: kernelOf[path]}.add(b.Context(), c, a, a)
				}
				b.ReportMetric(2*float64(b.N*n*n*n)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}

func BenchmarkGram(b *testing.B) {
	for _, shape := range [][2]int{{1_000_000, 8}, {130_000, 50}, {7000, 5000}} {
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			a := Of(matrixtest.Normal(random.New(1, "test"), shape[0], shape[1]))
			for b.Loop() {
				_, _ = Gram(b.Context(), a)
			}
			b.ReportMetric(float64(b.N*a.Rows*a.Cols*a.Cols)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
