package svm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/cpu"
)

// clouds returns overlapping Gaussian classes with fixed centres.
func clouds(seed uint64, rows, columns, classes int) (*matrix.Dense, []int32) {
	centres, noise := matrix.New(classes, columns), random.New(seed, "noise")
	draw := random.New(0, "centres")
	for i := range centres.Data {
		centres.Data[i] = 1.5 * draw.NormFloat64() / math.Sqrt(float64(columns))
	}
	m, classOf := matrix.New(rows, columns), make([]int32, rows)
	for i := range rows {
		classOf[i] = int32(i % classes)
		for j := range columns {
			m.Row(i)[j] = centres.At(i%classes, j) + noise.NormFloat64()
		}
	}
	return m, classOf
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func similarity(a, b point, gamma float64) (sum float64) {
	for j := range a {
		if x, y := float64(a[j]), float64(b[j]); gamma == 0 {
			sum += x * y
		} else {
			sum += (x - y) * (x - y)
		}
	}
	if gamma == 0 {
		return sum
	}
	return math.Exp(-gamma * sum)
}

// The problem is convex, so these conditions define its solution. The larger sets
// shrink, and the small cache evicts.
func TestWeightsMeetTheOptimalityConditions(t *testing.T) {
	for _, rows := range []int{2, 7, 64, 65, 900} {
		for _, gamma := range []float64{0, 0.2, 5} {
			m, classOf := clouds(1, rows, 5, 2)
			copy(m.Row(0), m.Row(1)) // One point in both classes gives a flat direction.
			model := must(fit(t.Context(), m, classOf, Options{Cost: 2, Gamma: gamma}, cpu.Best, 100_000))
			var total float64
			for row, p := range must(model.centre(m)) {
				decision, alpha, y := model.machines[0].bias, 0.0, float64(1-2*classOf[row])
				for _, s := range model.supports {
					weight := s.terms[0].weight
					if decision += weight * similarity(p, s.point, gamma); slices.Equal(p, s.point) && weight*y > 0 {
						alpha = weight * y
					}
				}
				total += alpha * y
				const slack = 1.2 * tolerance // Kernel values are float32.
				if margin := y * decision; alpha > 2 || alpha < 2 && margin < 1-slack || alpha > 0 && margin > 1+slack {
					t.Fatalf("%d rows, gamma %v: row %d has alpha %v at margin %v", rows, gamma, row, alpha, margin)
				}
			}
			if math.Abs(total) > 1e-9 {
				t.Errorf("%d rows, gamma %v: the weights add up to %v", rows, gamma, total)
			}
		}
	}
}

func TestNeitherPathNorCacheChangesABit(t *testing.T) {
	for _, tt := range []struct {
		rows, columns int
		Options
	}{{700, 4, Options{Cost: 1}}, {700, 4, Options{20, 0.5}}, {230, 90, Options{Cost: 1}}, {230, 90, Options{1, 0.01}}} {
		options := tt.Options
		m, classOf := clouds(2, tt.rows, tt.columns, 3)
		queries, _ := clouds(3, 333, tt.columns, 3)
		want := must(fit(t.Context(), m, classOf, options, cpu.Portable, cacheBytes))
		for _, path := range cpu.Available() {
			got := must(fit(t.Context(), m, classOf, options, path, 0))
			if !slices.Equal(got.machines, want.machines) || !reflect.DeepEqual(got.supports, want.supports) ||
				!slices.Equal(must(got.Predict(t.Context(), queries)), must(want.Predict(t.Context(), queries))) {
				t.Errorf("%v differs from the portable path under %+v", path, options)
			}
		}
	}
}

func TestClassesWithoutRowsAndFarOffsets(t *testing.T) {
	m := matrix.FromRows([][]float64{{1e9}, {1e9 + 1}, {1e9 + 10}, {1e9 + 11}, {1e9 + 20}, {1e9 + 21}})
	for _, classOf := range [][]int32{{5, 5, 0, 0, 2, 2}, {3, 3, 3, 3, 3, 3}} {
		for _, gamma := range []float64{0, 0.1} {
			model := must(Fit(t.Context(), m, classOf, Options{Cost: 1, Gamma: gamma}))
			if got := must(model.Predict(t.Context(), m)); !slices.Equal(got, classOf) {
				t.Errorf("gamma %v predicts %v, want %v", gamma, got, classOf)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, x := range []float64{math.NaN(), math.Inf(1), 1e30} {
		if _, err := Fit(t.Context(), matrix.FromRows([][]float64{{0}, {x}}), []int32{0, 1}, Options{Cost: 1}); err == nil {
			t.Errorf("%v is accepted", x)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m, classOf := clouds(1, 50, 2, 2)
	if _, err := Fit(ctx, m, classOf, Options{Cost: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit gives %v", err)
	}
}

func BenchmarkFitAndPredict(b *testing.B) {
	for _, shape := range [][3]int{{150, 2, 2}, {100, 2000, 2}, {1000, 30, 5}, {3000, 300, 4}, {20000, 10, 2}} {
		m, classOf := clouds(1, shape[0], shape[1], shape[2])
		queries, _ := clouds(2, shape[0], shape[1], shape[2])
		for _, gamma := range []float64{0, 1 / float64(shape[1])} {
			b.Run(fmt.Sprintf("%dx%d/classes=%d/radial=%t", shape[0], shape[1], shape[2], gamma > 0), func(b *testing.B) {
				for b.Loop() {
					must(must(Fit(b.Context(), m, classOf, Options{Cost: 1, Gamma: gamma})).Predict(b.Context(), queries))
				}
			})
		}
	}
}

func TestMoreMachinesThanVoteAtOnce(t *testing.T) {
	const classes = 130
	rows, classOf := matrix.New(2*classes, 2), make([]int32, 2*classes)
	for i := range classOf {
		classOf[i] = int32(i % classes)
		copy(rows.Row(i), []float64{float64(4*(i%classes%12)) + float64(i/classes)/10, float64(4 * (i % classes / 12))})
	}
	for _, gamma := range []float64{0, 0.5} {
		model, err := Fit(t.Context(), rows, classOf, Options{Cost: 1, Gamma: gamma})
		if err != nil || len(model.machines) <= 2*machinesAtOnce {
			t.Fatalf("too few machines, or the error %v", err)
		}
		if got, err := model.Predict(t.Context(), rows); err != nil || !slices.Equal(got, classOf) {
			t.Errorf("gamma %v: classes that lie far apart are labelled %v, with the error %v", gamma, got, err)
		}
	}
}
