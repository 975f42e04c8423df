package split

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// numbered returns a table whose one column is the row's number, and whose
// classes are the letters of a string.
func numbered(classes string) (*matrix.Dense, dataset.Label) {
	m := matrix.New(len(classes), 1)
	for i := range m.Data {
		m.Data[i] = float64(i)
	}
	return m, dataset.NewLabel("class", strings.Split(classes, ""))
}

func TestARoundedThirdOfEachClassTrains(t *testing.T) {
	m, label := numbered(strings.Repeat("a", 59) + strings.Repeat("b", 70) + "ccdddd")
	pool, err := NewPool(t.Context(), m, label, nil, Subset{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	seen := make(map[int]bool)
	for split := range 50 {
		train, test := pool.Draw(split)
		if _, sizes := pool.Select(train).ClassMeans(); !slices.Equal(sizes, []int{20, 23, 1, 1}) || len(train)+len(test) != m.Rows {
			t.Fatalf("split %d trains on %v and tests %d", split, sizes, len(test))
		}
		for _, row := range train {
			seen[row] = true
		}
	}
	if len(seen) != m.Rows {
		t.Errorf("only %d rows ever train", len(seen))
	}
}

func TestNoGroupIsDivided(t *testing.T) {
	for seed := range uint64(40) {
		draw := random.New(seed, "groups")
		var classes string
		var groups dataset.Groups
		for group := range int32(6 + seed) {
			for range 1 + draw.IntN(9) {
				class := int(group % 3)
				if seed%2 == 0 && draw.IntN(3) == 0 {
					class = draw.IntN(3)
				}
				classes, groups = classes+strconv.Itoa(class), append(groups, group)
			}
		}
		m, label := numbered(classes)
		pool, err := NewPool(t.Context(), m, label, groups, Subset{}, seed)
		if err != nil {
			t.Fatal(err)
		}
		train, test := pool.Draw(0)
		for _, a := range train {
			for _, b := range test {
				if groups[int(pool.At(a, 0))] == groups[int(pool.At(b, 0))] {
					t.Fatalf("seed %d divides a group", seed)
				}
			}
		}
		_, trained := pool.Select(train).ClassMeans()
		if _, tested := pool.Select(test).ClassMeans(); slices.Contains(tested, 0) || slices.Contains(trained, 0) {
			t.Errorf("seed %d trains on %v and tests %v", seed, trained, tested)
		}
	}
}

func TestSubsets(t *testing.T) {
	m, label := numbered("aaaaaaaabbbbcccccccccccc" + "d")
	for _, tt := range []struct {
		subset Subset
		groups dataset.Groups
		sizes  []int
		err    string
	}{
		{subset: Subset{First: 12}, sizes: []int{8, 4}},
		{subset: Subset{Versus: "b", PerClass: 3}, sizes: []int{3, 3}},
		{subset: Subset{First: 24, Sample: 12}, sizes: []int{4, 3, 6}},
		{subset: Subset{}, err: `class "d" is too small to split into training and test rows: it has one row;`},
		{subset: Subset{First: 8}, err: "all of one class"},
		{subset: Subset{Versus: "e"}, err: `no row has the class "e"`},
		{subset: Subset{PerClass: 5}, err: `class "b" has 4 rows`},
		{subset: Subset{First: 10}, groups: dataset.Groups{0, 0, 0, 0, 1, 1, 1, 1, 2, 2}, err: `"b" is too small to split into training and test rows: its 2 rows are one group`},
	} {
		pool, err := NewPool(t.Context(), m, label, tt.groups, tt.subset, 1)
		if err != nil && (tt.err == "" || !strings.Contains(err.Error(), tt.err)) || err == nil && !slices.Equal(pool.Sizes, tt.sizes) {
			t.Errorf("%+v gives %+v, %v", tt.subset, pool, err)
		}
	}
}

func TestOnlyTrainingRowsFillAndScale(t *testing.T) {
	nan := math.NaN()
	m := matrix.FromRows([][]float64{{1, 7, nan}, {nan, 7, nan}, {3, 7, nan}, {nan, 8, 1}, {100, 9, 2}, {1e308, 0, 0}})
	s := NewHoldout(t.Context(), Rows{m, make([]int32, 6), 1, make([]int32, 6)}, []int{0, 1, 2}, []int{3, 4, 5})
	if !slices.Equal(s.Columns, []int{0}) || !slices.Equal(s.Train.Data, []float64{-1, 0, 1}) || !slices.Equal(s.Test.Data, []float64{0, 98, farthest}) {
		t.Errorf("columns %v, training %v, test %v", s.Columns, s.Train.Data, s.Test.Data)
	}
}

func TestCompare(t *testing.T) {
	// The gaps have mean 0.2 and sd 0.1, so t = 0.2 / (0.1 sqrt(1/3 + 2)). With two
	// degrees of freedom, p = 1 - t/sqrt(2+t²), and 4.302653 is the critical value.
	d := Compare([]float64{0.6, 0.7, 0.8}, []float64{0.5, 0.5, 0.5}, 2)
	se := 0.1 * math.Sqrt(1./3+2)
	if statistic := 0.2 / se; math.Abs(d.PValue-1+statistic/math.Sqrt(2+statistic*statistic)) > 1e-12 || math.Abs(d.High-0.2-4.302653*se) > 1e-6 || d.Wins != 3 {
		t.Errorf("got %+v", d)
	}
	if d := Compare([]float64{0.5, 0.7}, []float64{0.5, 0.7}, 2); d != (Difference{PValue: 1}) {
		t.Errorf("equal scores give %+v", d)
	}
	if d := Compare([]float64{0.5, 0.5}, []float64{0.75, 0.75}, 2); d != (Difference{Mean: -0.25, Low: -0.25, High: -0.25, Losses: 2}) {
		t.Errorf("a constant gap gives %+v", d)
	}
}
