package timeblocks

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// A recording has rows in order of time.
type recording struct {
	features *matrix.Dense
	label    dataset.Label
	times    []float64
}

// record draws eight columns that keep the share memory of their last value, and a class
// that is drawn anew about every 20 rows and shifts the first column by signal.
func record(random *rand.Rand, rows int, memory, signal float64) recording {
	r := recording{matrix.New(rows, 8), dataset.Label{Classes: []string{"a", "b"}, ClassOf: make([]int32, rows)}, make([]float64, rows)}
	state, class := make([]float64, 8), int32(0)
	for i := range rows {
		if random.IntN(20) == 0 {
			class = random.Int32N(2)
		}
		for j := range state {
			state[j] = memory*state[j] + math.Sqrt(1-memory*memory)*random.NormFloat64()
		}
		copy(r.features.Row(i), state)
		r.features.Row(i)[0] += signal * float64(class)
		r.label.ClassOf[i], r.times[i] = class, float64(i)
	}
	return r
}

func (r recording) rows(rows []int) recording {
	part := recording{features: matrix.SelectRows(r.features, rows), label: dataset.Label{Classes: r.label.Classes}}
	for _, row := range rows {
		part.label.ClassOf, part.times = append(part.label.ClassOf, r.label.ClassOf[row]), append(part.times, r.times[row])
	}
	return part
}

func (r recording) drift(t *testing.T, groups dataset.Groups) Drift {
	t.Helper()
	drift, err := MeasureDrift(t.Context(), r.features, r.label, groups, r.times)
	if err != nil {
		t.Fatal(err)
	}
	return drift
}

// accuracy is that of the nearest neighbour.
func accuracy(t *testing.T, p knn.Problem, known, truth []int32) (share float64) {
	t.Helper()
	lists, err := knn.Search(t.Context(), p, []metric.Distance{metric.Norm(2)}, 1, knn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for row, class := range truth {
		if known[lists[0].Nearest(nil, row, 1)[0]] == class {
			share += 1 / float64(len(truth))
		}
	}
	return share
}

func TestBlockedScoreAgreesWithLaterRows(t *testing.T) {
	const rows, next, trials = 1000, 300, 16
	random := rand.New(rand.NewPCG(1, 2))
	for _, memory := range []float64{0.8, 0.95, 0.99} {
		for _, signal := range []float64{0, 2} {
			var naive, blocked, later float64
			for range trials {
				all, order := record(random, rows+next, memory, signal), indices.Below[int](rows+next)
				first, second := all.rows(order[:rows]), all.rows(order[rows:])
				if drift := first.drift(t, nil); !drift.Strong() {
					t.Errorf("memory %v: %+v is not strong", memory, drift)
				}
				blocks, err := Choose(t.Context(), first.features, first.label, nil, first.times)
				if err != nil {
					t.Fatal(err)
				}
				classes := first.label.ClassOf
				naive += accuracy(t, knn.Problem{Rows: first.features}, classes, classes) / trials
				blocked += accuracy(t, knn.Problem{Rows: first.features, Groups: blocks}, classes, classes) / trials
				later += accuracy(t, knn.Problem{Rows: first.features, Queries: second.features}, classes, second.label.ClassOf) / trials
			}
			t.Logf("memory %v, signal %v: %.3f in blocks, %.3f without, %.3f on later rows", memory, signal, blocked, naive, later)
			if math.Abs(blocked-later) > 0.05 || naive < later+0.1 {
				t.Fail()
			}
		}
	}
}

func TestIndependentRowsHaveNoDrift(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var mean float64
	const trials = 200
	for trial := range trials {
		r := record(random, []int{15, 40, 150, 1200}[trial%4], 0, 4)
		for i := range r.times {
			switch trial % 3 {
			case 1: // Sorted by class.
				r.times[i] += 1e4 * float64(r.label.ClassOf[i])
			case 2: // A few days.
				r.times[i] = float64(5 * i / len(r.times))
			}
		}
		drift := r.drift(t, nil)
		if mean += drift.Share / trials; drift.Strong() {
			t.Errorf("trial %d: %+v", trial, drift)
		}
	}
	if math.Abs(mean-Chance) > 0.01 {
		t.Errorf("the mean share is %v, want %v", mean, Chance)
	}
}

func TestDriftWithinGroupsDoesNotCount(t *testing.T) {
	r := record(rand.New(rand.NewPCG(5, 6)), 600, 0, 0)
	visits := make(dataset.Groups, 600)
	for i := range visits {
		visits[i] = int32(i / 3)
		copy(r.features.Row(i)[1:], r.features.Row(i - i%3)[1:])
	}
	if free, grouped := r.drift(t, nil), r.drift(t, visits); !free.Strong() || grouped.Strong() {
		t.Errorf("got %+v, and in groups %+v", free, grouped)
	}
}

func TestShufflingChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	r := record(random, 2500, 0.6, 1)
	for i := range r.times {
		if r.times[i] = float64(i / 70); i%100 == 0 {
			r.times[i] = math.NaN()
		}
	}
	order := random.Perm(len(r.times))
	shuffled := r.rows(order)
	if a, b := r.drift(t, nil), shuffled.drift(t, nil); a.Rows != b.Rows || math.Abs(a.Share-b.Share) > 1e-12 {
		t.Errorf("got %+v, and after shuffling %+v", a, b)
	}
	blocks := Cut(r.times, nil, 10)
	for i, block := range Cut(shuffled.times, nil, 10) {
		if block != blocks[order[i]] {
			t.Fatalf("row %d moves from block %d to %d", order[i], blocks[order[i]], block)
		}
	}
}

func TestCut(t *testing.T) {
	steps := make([]float64, 20)
	pairs, alternate := make(dataset.Groups, 20), make(dataset.Groups, 20)
	for i := range steps {
		steps[i], pairs[i], alternate[i] = float64(i*i), int32((i+1)/2), int32(i%2)
	}
	for _, tt := range []struct {
		name         string
		times        []float64
		groups, want dataset.Groups
	}{
		{"equal sizes", steps, nil, dataset.Groups{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9}},
		{"equal and missing times", []float64{7, math.NaN(), 3, 7, 7, math.NaN()}, nil, dataset.Groups{2, 0, 1, 2, 2, 0}},
		{"one time", []float64{4, 4, 4}, nil, nil},
		{"groups stay whole", steps, pairs, dataset.Groups{0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9}},
		{"groups span the time", steps, alternate, nil},
	} {
		if got := Cut(tt.times, tt.groups, 10); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestSortingByAColumnInflatesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	drifting, sorted := record(random, 800, 0.95, 1), record(random, 800, 0, 4)
	sorted.features = matrix.SelectColumns(sorted.features, []int{0, 1})
	sorted.times = sorted.features.Column(1)
	for want, r := range map[bool]recording{true: drifting, false: sorted} {
		if got, err := Inflates(t.Context(), r.features, r.label, nil, r.times); got != want || err != nil || !r.drift(t, nil).Strong() {
			t.Errorf("got %v and %v for %+v, want %v", got, err, r.drift(t, nil), want)
		}
	}
}
