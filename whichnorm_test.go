package whichnorm

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"whichnorm/internal/sys/parallel"
)

func normal(seed uint64, cells int) []float64 {
	r, data := rand.New(rand.NewPCG(seed, 0)), make([]float64, cells)
	for i := range data {
		data[i] = r.NormFloat64()
	}
	return data
}

// bruteForce leaves the row skip out, unless it is negative.
func bruteForce(data, query []float64, p float64, skip int) (rows []int, distanceOf []float64) {
	for row := range slices.Chunk(data, len(query)) {
		sum := 0.0
		for j, v := range row {
			sum += math.Pow(math.Abs(v-query[j]), p)
		}
		if len(distanceOf) != skip {
			rows = append(rows, len(distanceOf))
		}
		distanceOf = append(distanceOf, math.Pow(sum, 1/p))
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(distanceOf[a], distanceOf[b]) })
	return rows, distanceOf
}

func TestConcurrentSearchesOfOneIndexMatchBruteForce(t *testing.T) {
	const rows, k, sampled = 1500, 4, 10
	for _, tt := range []struct {
		cols  int
		p     float64
		whole bool // Whole numbers tie, and have exact kernels that fractional queries must not use.
	}{{3, 0.5, false}, {64, 2, false}, {8, 1, true}, {8, 2, true}} {
		data := normal(1, rows*tt.cols)
		for i := 0; tt.whole && i < len(data); i++ {
			data[i] = float64(math.Float64bits(data[i]) >> 8 & 1)
		}
		before := slices.Clone(data)
		index, err := NewIndex(NewMatrix(rows, tt.cols, data), Lp(tt.p))
		if err != nil {
			t.Fatal(err)
		}
		check := func(found Neighbors, err error, queries []float64, self bool) {
			if err != nil {
				t.Error(err)
				return
			}
			for q := range min(sampled, len(queries)/tt.cols) {
				skip := -1
				if self {
					skip = q
				}
				want, distanceOf := bruteForce(data, queries[q*tt.cols:][:tt.cols], tt.p, skip)
				got, distances := found.Of(q)
				for i, row := range got {
					if row != want[i] || math.Abs(distances[i]-distanceOf[row]) > 1e-12*distances[i] {
						t.Errorf("%+v: query %d has %v at %v, want %v", tt, q, got, distances, want[:k])
					}
				}
			}
		}
		var searches sync.WaitGroup
		searches.Go(func() {
			found, err := index.SearchSelf(t.Context(), k)
			check(found, err, data, true)
		})
		far := normal(3, 40*tt.cols)
		for i := range far {
			far[i] *= 50
		}
		for i, queries := range [][]float64{normal(2, tt.cols), normal(4, 300*tt.cols), far, data[:20*tt.cols], nil} {
			searches.Go(func() {
				found, err := index.Search(WithThreads(t.Context(), i), NewMatrix(len(queries)/tt.cols, tt.cols, queries), k)
				check(found, err, queries, false)
			})
		}
		searches.Wait()
		if !slices.Equal(data, before) {
			t.Error("the borrowed rows changed")
		}
	}
}

func TestFloat32GivesWhatItsValuesGiveAsFloat64(t *testing.T) {
	wide, narrow := normal(1, 200), make([]float32, 200)
	for i, v := range wide {
		narrow[i], wide[i] = float32(v), float64(float32(v))
	}
	var found [2]Neighbors
	for i, x := range []Matrix{NewMatrix(50, 4, wide), NewMatrix(50, 4, narrow)} {
		index, err := NewIndex(x, Cosine)
		if err != nil {
			t.Fatal(err)
		}
		if found[i], err = index.Search(t.Context(), x, 3); err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(found[0], found[1]) || found[0].Indices[3] != 1 {
		t.Errorf("float64 gives %v and float32 %v", found[0], found[1])
	}
}

func TestWrongArgumentsAreNamed(t *testing.T) {
	ctx, x, y := t.Context(), NewMatrix(4, 2, normal(1, 8)), []int{0, 1, 0, 1}
	index, _ := NewIndex(x, Euclidean)
	compareWith := func(o CompareOptions) error { return errorOf(Compare(ctx, x, y, o)) }
	for want, err := range map[string]error{
		"0 rows and 0 columns":                 errorOf(NewIndex(Matrix{}, Euclidean)),
		"-1 rows":                              errorOf(index.Search(ctx, NewMatrix[float64](-1, 2, nil), 1)),
		"7 numbers":                            errorOf(Dimension(ctx, NewMatrix(3, 2, normal(1, 7)))),
		"row 2, column 1":                      errorOf(NewIndex(NewMatrix(2, 1, []float64{0, math.NaN()}), Euclidean)),
		"queries: row 1":                       errorOf(index.Search(ctx, NewMatrix(1, 2, []float32{0, float32(math.Inf(1))}), 1)),
		"p = 0 ":                               errorOf(NewIndex(x, Lp(0))),
		"negative":                             errorOf(NewIndex(x, MinMax)),
		"3 columns":                            errorOf(index.Search(ctx, NewMatrix(1, 3, normal(1, 3)), 1)),
		"k = 0,":                               errorOf(index.Search(ctx, x, 0)),
		"neighbours, 4":                        errorOf(index.Search(ctx, x, 5)),
		"neighbours, 3":                        errorOf(index.SearchSelf(ctx, 4)),
		"not made by NewIndex":                 errorOf(new(Index).SearchSelf(ctx, 1)),
		"y has 3":                              errorOf(Compare(ctx, x, y[:3], CompareOptions{})),
		"one class":                            errorOf(Compare(ctx, x, make([]string, 4), CompareOptions{})),
		"Groups has 1":                         compareWith(CompareOptions{Groups: []int{1}}),
		`Groups column, or Duplicates: "keep"`: compareWith(CompareOptions{Groups: []int{7, 7, 7, 7}}),
		"use a k of 3":                         compareWith(CompareOptions{Ks: []int{4}}),
		"k = -1":                               compareWith(CompareOptions{Ks: []int{1, -1}}),
		`"far" is not a distance`:              compareWith(CompareOptions{Metrics: []Metric{"far"}}),
		"log":                                  compareWith(CompareOptions{Scalings: []string{"log"}}),
		"luck":                                 compareWith(CompareOptions{Score: "luck"}),
		"drop":                                 compareWith(CompareOptions{Duplicates: "drop"}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "internal error") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestTinyAndConstantTablesGetAnAnswer(t *testing.T) {
	for _, x := range []Matrix{NewMatrix(2, 1, []float64{0, 1}), NewMatrix(2, 3, make([]float64, 6))} {
		if c, err := Compare(t.Context(), x, []int{0, 1}, CompareOptions{}); err != nil || c.Significant || len(c.Settings) == 0 {
			t.Errorf("%v: %+v, %v", x, c, err)
		}
		if estimates, err := Dimension(t.Context(), x); err != nil || !math.IsNaN(estimates[9].Value) || estimates[9].Note == "" {
			t.Errorf("%v: %v, %v", x, estimates, err)
		}
	}
}

func TestACancelledCallReturnsTheContextsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	result, err := guard(ctx, func() (int, error) { cancel(); return 1, nil })
	if result != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", result, err)
	}
	if _, err := Dimension(ctx, NewMatrix(4, 2, normal(1, 8))); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAWorkersPanicIsAnError(t *testing.T) {
	ctx := WithThreads(t.Context(), 4)
	_, err := guard(ctx, func() (int, error) {
		parallel.For(ctx, 100, func(int) { panic("broken") })
		return 1, nil
	})
	if err == nil || !strings.Contains(err.Error(), "broken") {
		t.Error(err)
	}
}

func TestThePackageImportsNoStoreFileReaderOrCgo(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for pkg := range strings.FieldsSeq(string(out)) {
		if within(pkg, "runtime/cgo", "database", "net", "embed", "whichnorm/internal/ingest", "whichnorm/internal/cache", "whichnorm/internal/sys/memory") {
			t.Errorf("it imports %s", pkg)
		}
	}
}
