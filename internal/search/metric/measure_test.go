package metric

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
)

var testNorms = append(PaperNorms(), Norm(0.3), Norm(1.5), Norm(3), Norm(7.25), Norm(32), Norm(100), Norm(1000))

func TestPowersMatchMathPow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := rapid.Float64Range(MinP, 20).Draw(t, "p")
		x := make([]float64, rapid.IntRange(0, 40).Draw(t, "length"))
		for i := range x {
			x[i] = math.Ldexp(rapid.Float64Range(0, 1).Draw(t, "mantissa"), rapid.IntRange(-1074, 900).Draw(t, "exponent"))
		}
		want := make([]float64, len(x))
		powersOn(cpu.Portable, want, x, p)
		for i, got := range want {
			mantissa, exponent := math.Frexp(x[i])
			if exact := math.Pow(mantissa, p) * math.Exp2(p*float64(exponent)); x[i] == 0 && got != 0 || exact > 1e-290 && exact < 1e290 && math.Abs(got/exact-1) > 1e-12 {
				t.Fatalf("power(%v, %v) = %v, want %v", x[i], p, got, exact)
			}
		}
		for _, path := range cpu.Available() {
			got := slices.Clone(x)
			if powersOn(path, got, got, p); !slices.Equal(got, want) {
				t.Fatalf("%v gives %v, its twin %v", path, got, want)
			}
		}
	})
}

// logDistance is log2 of the l_p distance, with the gaps in extended precision.
func logDistance(p float64, a, b []float64) float64 {
	var logs []float64
	for j := range a {
		gap, mantissa := new(big.Float).SetPrec(2200).Sub(big.NewFloat(a[j]), big.NewFloat(b[j])), new(big.Float)
		exponent := gap.Abs(gap).MantExp(mantissa)
		m, _ := mantissa.Float64()
		logs = append(logs, math.Log2(m)+float64(exponent))
	}
	largest, sum := slices.Max(logs), 0.0
	if math.IsInf(p, 1) || math.IsInf(largest, -1) {
		return largest
	}
	for _, log := range logs {
		sum += math.Exp2(p * (log - largest))
	}
	return largest + math.Log2(sum)/p
}

func TestKeysAreRightAtAnyMagnitudeOnEveryPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := rapid.SampledFrom(testNorms).Draw(t, "distance")
		data := matrix.New(rapid.IntRange(1, 40).Draw(t, "rows"), rapid.IntRange(1, 26).Draw(t, "columns"))
		exponent := rapid.SampledFrom([]int{0, 0, 0, -500, 500, -1070, 1020}).Draw(t, "exponent")
		rows := make([]int32, data.Rows)
		for i := range data.Data {
			data.Data[i] = math.Ldexp(float64(rapid.IntRange(-40, 40).Draw(t, "cell"))/3, exponent)
			rows[i/data.Cols] = int32(i / data.Cols)
		}
		twin, want := NewMeasure(d, cpu.Portable), make([]Key, len(rows))
		twin.Keys(want, data.Row(0), data, rows)
		for i, key := range want {
			if got, exact := key.Log2()/twin.Degree, logDistance(d.P, data.Row(0), data.Row(i)); got != exact && !(math.Abs(got-exact) < 1e-10) {
				t.Fatalf("row %d: log2 of the distance is %v, want %v", i, got, exact)
			}
		}
		for _, path := range cpu.Available() {
			got := make([]Key, len(rows))
			if NewMeasure(d, path).Keys(got, data.Row(0), data, rows); !slices.Equal(got, want) {
				t.Fatalf("%v gives %v, its twin %v", path, got, want)
			}
		}
	})
}

func TestDistancesOfWorkedPairs(t *testing.T) {
	for _, tt := range []struct {
		d    Distance
		a, b []float64
		want float64
	}{
		{Norm(2), []float64{0, 0}, []float64{3, 4}, 5},
		{Norm(0.5), []float64{0, 0}, []float64{4, 9}, 25},
		{Norm(1000), []float64{0, 0}, []float64{1e200, 1e100}, 1e200},
		{Cosine, []float64{1, 0}, []float64{-2, 0}, 2},
		{Cosine, []float64{0.1, 0.3}, []float64{0.3, 0.9}, 0},
		{Cosine, []float64{0, 0}, []float64{1, 2}, 1},
		{Cosine, []float64{0, 0}, []float64{0, 0}, 1},
		{MinMax, []float64{1, 4}, []float64{2, 2}, 0.5},
	} {
		rows, err := tt.d.Prepare(t.Context(), matrix.FromRows([][]float64{tt.a, tt.b}))
		if err != nil {
			t.Fatal(err)
		}
		m, key := NewMeasure(tt.d, cpu.Best), make([]Key, 1)
		m.Keys(key, rows.Row(0), rows, []int32{1})
		if got := m.Distance(key[0]); !(math.Abs(got-tt.want) <= 1e-12*tt.want) {
			t.Errorf("%v between %v and %v = %v, want %v", tt.d, tt.a, tt.b, got, tt.want)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"L2.0": "l2", "linf": "linf", "l.50": "l0.5", "Cosine": "cosine", "l0": "", "l-1": "", "lnan": "", "l1001": "", "taxi": ""} {
		if d, err := Parse(text); (err != nil) != (want == "") || err == nil && d.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %q", text, d, err, want)
		}
	}
}
