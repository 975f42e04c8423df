package scale

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

func scaled(method Method, m *matrix.Dense) *matrix.Dense {
	return Fit(context.Background(), method, m).Apply(context.Background(), m)
}

// exact scales a column in 400-bit arithmetic.
func exact(method Method, column []float64) []float64 {
	number := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(400) }
	n, out := float64(len(column)), make([]float64, len(column))
	if slices.Min(column) == slices.Max(column) {
		return out
	}
	origin, spread := number(slices.Min(column)), number(slices.Max(column))
	spread.Sub(spread, origin)
	if method == ZScore {
		origin, spread = number(0), number(0)
		for _, x := range column {
			origin.Add(origin, number(x))
		}
		origin.Quo(origin, number(n))
		for _, x := range column {
			d := number(0).Sub(number(x), origin)
			spread.Add(spread, d.Mul(d, d))
		}
		spread.Sqrt(spread.Quo(spread, number(n-1)))
	}
	for i, x := range column {
		d := number(0).Sub(number(x), origin)
		out[i], _ = d.Quo(d, spread).Float64()
	}
	return out
}

func TestMatchesExactArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := random.New(rapid.Uint64().Draw(t, "seed"), "test")
		m := matrix.New(rapid.IntRange(1, 80).Draw(t, "rows"), 1)
		magnitude := rapid.SampledFrom([]float64{5e-324, 1e-300, 1e-150, 0.1, 1, 1e150, 1e290, 3e307}).Draw(t, "magnitude")
		offset := rapid.SampledFrom([]float64{0, 1e10, -1e15}).Draw(t, "offset")
		if magnitude > 1e300 {
			offset = 0
		}
		for i := range m.Data {
			m.Data[i] = (offset + 10*r.Float64() - 5) * magnitude
		}
		for _, method := range []Method{ZScore, MinMax} {
			got, want := scaled(method, m).Data, exact(method, m.Data)
			// The mean is rounded to the column's own precision, which shifts all rows alike.
			shift := got[0] - want[0]
			if offset == 0 && math.Abs(shift) > 1e-12 {
				t.Fatalf("%s: the column is shifted by %v", method, shift)
			}
			for i := range got {
				if !(math.Abs(got[i]-shift-want[i]) < 1e-13) {
					t.Fatalf("%s: row %d is %v, want %v", method, i, got[i]-shift, want[i])
				}
			}
		}
	})
}

func TestNewRowsAndConstantColumns(t *testing.T) {
	training := matrix.FromRows([][]float64{{1, -0.1}, {3, -0.1}, {5, -0.1}})
	fresh := matrix.FromRows([][]float64{{9, -7}})
	for method, want := range map[Method]string{ZScore: "[-1 0 0 0 1 0] [3 0]", MinMax: "[0 0 0.5 0 1 0] [2 0]"} {
		scaler := Fit(t.Context(), method, training)
		// Printing tells -0 from 0.
		if got := fmt.Sprint(scaler.Apply(t.Context(), training).Data, scaler.Apply(t.Context(), fresh).Data); got != want {
			t.Errorf("%s gives %s, want %s", method, got, want)
		}
	}
	if scaled(None, training) != training {
		t.Error("none copies the matrix")
	}
}

func heavyTailed(rows, cols int) *matrix.Dense {
	r, m := random.New(1, "test"), matrix.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = r.NormFloat64() * math.Exp(5*r.NormFloat64())
	}
	return m
}

func TestRowOrderChangesNoBit(t *testing.T) {
	m := heavyTailed(100_000, 5)
	shuffled := matrix.SelectRows(m, random.New(2, "test").Perm(m.Rows))
	for _, method := range []Method{ZScore, MinMax} {
		if got, want := Fit(t.Context(), method, shuffled), Fit(t.Context(), method, m); !slices.Equal(got, want) {
			t.Errorf("%s: shuffled rows give %v, want %v", method, got, want)
		}
	}
}

func BenchmarkZScore(b *testing.B) {
	for _, shape := range [][2]int{{1_000_000, 8}, {7000, 5000}} {
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			m := heavyTailed(shape[0], shape[1])
			b.SetBytes(int64(8 * len(m.Data)))
			for b.Loop() {
				scaled(ZScore, m)
			}
		})
	}
}
