package concentration

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/cpu"
)

func fill(rows, columns int, cell func(r *rand.Rand, row, column int) float64) *matrix.Dense {
	r, m := rand.New(rand.NewPCG(uint64(rows), uint64(columns))), matrix.New(rows, columns)
	for i := range m.Data {
		m.Data[i] = cell(r, i/columns, i%columns)
	}
	return m
}

func uniform(r *rand.Rand, _, _ int) float64 { return r.Float64() }

// log is math.Log, which on amd64 does not take subnormal numbers.
func log(x float64) float64 { return math.Log2(x) * math.Ln2 }

// oracle works in logarithms throughout.
func oracle(m *matrix.Dense, p float64, d int) (rc, cv float64) {
	var logs []float64
	for i := range m.Rows {
		for j := range i {
			terms := make([]float64, d)
			for c := range terms {
				terms[c] = log(math.Abs(m.At(i, c)/2 - m.At(j, c)/2))
			}
			if math.IsInf(p, 1) {
				logs = append(logs, floats.Max(terms))
			} else {
				floats.Scale(p, terms)
				logs = append(logs, floats.LogSumExp(terms)/p)
			}
		}
	}
	least, greatest := floats.Min(logs), floats.Max(logs)
	for i := range logs {
		logs[i] = math.Exp(logs[i] - greatest)
	}
	mean, sd := stat.MeanStdDev(logs, nil)
	return math.Expm1(greatest - least), sd / mean
}

func measure(t testing.TB, m *matrix.Dense, distances []metric.Distance, dimensions []int, path cpu.Path) [][]Spread {
	t.Helper()
	spreads, err := Measure(t.Context(), m, distances, dimensions, Options{path: &path})
	if err != nil {
		t.Fatal(err)
	}
	return spreads
}

func agrees(got *float64, want, tolerance float64) bool {
	if math.IsInf(want, 0) || math.IsNaN(want) {
		return got == nil
	}
	return got != nil && math.Abs(*got-want) <= tolerance*want+1e-11
}

func TestMeasureMatchesTheOracleOnEveryPath(t *testing.T) {
	distances := append(metric.PaperNorms(), metric.Norm(0.03), metric.Norm(0.7), metric.Norm(1.001), metric.Norm(1.5), metric.Norm(3.9), metric.Norm(4.1), metric.Norm(9.9), metric.Norm(11), metric.Norm(1000))
	for name, cell := range map[string]func(r *rand.Rand, row, column int) float64{
		"uniform": uniform,
		"whole":   func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(3)) },
		"offset":  func(r *rand.Rand, _, _ int) float64 { return 1e12 + r.Float64() },
		"tiny":    func(r *rand.Rand, _, _ int) float64 { return 1e-250 * r.NormFloat64() },
		"huge":    func(r *rand.Rand, _, _ int) float64 { return math.MaxFloat64 * (2*r.Float64() - 1) },
		"mixed":   func(r *rand.Rand, _, c int) float64 { return r.Float64() * math.Pow(1e-40, float64(c%4)) },
		"last bit": func(r *rand.Rand, _, _ int) float64 {
			return float64(1+r.IntN(2)) + float64(r.IntN(3))*0x1p-51
		},
		"outlier":  func(r *rand.Rand, row, _ int) float64 { return r.Float64() * (1 + 1e7*float64(row/20%2*(row%20/19))) },
		"constant": func(r *rand.Rand, _, c int) float64 { return 1e300*float64(c%2) + 1e-20*r.Float64() },
		"simplex": func(r *rand.Rand, row, c int) float64 {
			return math.Max(0, 1-math.Abs(float64(row-c))) * (1 + 1e-6*r.Float64())
		},
	} {
		for _, shape := range [][]int{{3, 1}, {17, 1, 2, 70}, {81, 1, 6}} {
			dimensions := shape[1:]
			m := fill(shape[0], slices.Max(dimensions), cell)
			spreads := measure(t, m, distances, dimensions, cpu.Portable)
			for _, path := range cpu.Available()[1:] {
				if !reflect.DeepEqual(measure(t, m, distances, dimensions, path), spreads) {
					t.Errorf("%s %v: %v differs from the portable path", name, shape, path)
				}
			}
			for i, distance := range distances {
				for j, d := range dimensions {
					rc, cv := oracle(m, distance.P, d)
					got := spreads[i][j]
					if !agrees(got.RC, rc, 1e-9) || !agrees(got.CV, cv, max(1e-5, 1e-6/distance.P)) || (got.RC == nil) != (got.Note != "") {
						t.Errorf("%s %v, %v, d = %d: got %s, want %v and %v", name, shape, distance, d, describe(got), rc, cv)
					}
				}
			}
		}
	}
}

func describe(s Spread) string {
	text := s.Note
	for _, value := range []*float64{s.RC, s.CV} {
		if value != nil {
			text += fmt.Sprint(" ", *value)
		}
	}
	return text
}

func TestResultsDependNeitherOnThreadsNorOnOtherNorms(t *testing.T) {
	m, dimensions := fill(300, 40, uniform), []int{3, 40}
	together := measure(t, m, metric.PaperNorms(), dimensions, cpu.Best)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for i, distance := range metric.PaperNorms() {
		runtime.GOMAXPROCS(1 + i%4)
		if alone := measure(t, m, []metric.Distance{distance}, dimensions, cpu.Best); !reflect.DeepEqual(alone[0], together[i]) {
			t.Errorf("%v differs when measured alone", distance)
		}
	}
}

func TestDegenerateSets(t *testing.T) {
	for _, tt := range []struct {
		rows     [][]float64
		distance metric.Distance
		want     string
	}{
		{[][]float64{{1}, {2}}, metric.Norm(2), "needs at least 3 distinct rows"},
		{[][]float64{{1}, {1}, {1}}, metric.Norm(2), "all distances are 0"},
		{[][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, metric.Norm(0.01), " 0 0"},
		{[][]float64{{1}, {2}, {3}}, metric.Cosine, "all distances are 0"},
	} {
		m := matrix.FromRows(tt.rows)
		if got := describe(measure(t, m, []metric.Distance{tt.distance}, []int{m.Cols}, cpu.Best)[0][0]); got != tt.want {
			t.Errorf("%v under %v: got %q, want %q", tt.rows, tt.distance, got, tt.want)
		}
	}
}

func TestPowerTablesKeepWithinTheirShareOfTheError(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for p := 0.011; p < maxP; p += 0.037 {
		n := newNorm(metric.Norm(p))
		for range 200 {
			gap := float32(math.Exp2(term.LeastGapLog + r.Float64()*(term.WidestGapLog-term.LeastGapLog)))
			var terms [run]float32
			n.addRun(&terms, &[run]float32{gap})
			if got, want := float64(terms[0]), math.Pow(float64(gap), p); math.Abs(got-want) > (sumError-chunkColumns*term.Roundoff)*want+n.lost {
				t.Fatalf("%v^%v = %v, want %v", gap, p, got, want)
			}
		}
	}
}

func TestMeasureStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, distance := range []metric.Distance{metric.Norm(1), metric.Cosine} {
		if _, err := Measure(ctx, fill(50, 2, uniform), []metric.Distance{distance}, []int{2}, Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%v: got %v", distance, err)
		}
	}
}

// BenchmarkFigure3 is the whole figure: 10,000 points, 44 dimensions, eight norms.
func BenchmarkFigure3(b *testing.B) {
	m, dimensions := fill(10000, 200, uniform), []int{1, 2, 3, 4}
	for d := 5; d <= 200; d += 5 {
		dimensions = append(dimensions, d)
	}
	b.ReportAllocs()
	for b.Loop() {
		measure(b, m, metric.PaperNorms(), dimensions, cpu.Best)
	}
}

func BenchmarkWideSample(b *testing.B) {
	m := fill(2000, 500, uniform)
	for b.Loop() {
		measure(b, m, metric.PaperNorms(), []int{500}, cpu.Best)
	}
}
