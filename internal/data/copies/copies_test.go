package copies

import (
	"math/rand/v2"
	"slices"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
)

func TestAutoGroupsOnlyWhatChanceCannotExplain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// table repeats each of its rows.
	table := func(rows, times int, row func() []float64) *matrix.Dense {
		all := make([][]float64, rows)
		for i := range all {
			all[i] = row()
		}
		return matrix.FromRows(slices.Repeat(all, times))
	}
	fine := func() []float64 { return []float64{random.Float64(), random.Float64(), random.Float64()} }
	coarse := func() []float64 {
		return []float64{float64(random.IntN(4)), float64(random.IntN(4)), float64(random.IntN(4))}
	}
	oneHot := func() []float64 {
		row := make([]float64, 60)
		row[random.IntN(60)] = 1
		return row
	}
	for _, tt := range []struct {
		name   string
		m      *matrix.Dense
		widths []int
		want   bool
	}{
		{"measurements, each twice", table(40, 2, fine), []int{1, 1, 1}, true},
		{"a few measurements, each 200 times", table(6, 200, fine), []int{1, 1, 1}, true},
		{"counts, each 50 times", table(20, 50, func() []float64 {
			return []float64{float64(random.IntN(900)), float64(random.IntN(900)), float64(random.IntN(900))}
		}), []int{1, 1, 1}, true},
		{"one code in two columns", matrix.FromRows(slices.Repeat([][]float64{{1, 10}, {2, 20}, {3, 30}}, 50)), []int{1, 1}, false},
		{"coarse values", table(60, 1, coarse), []int{1, 1, 1}, false},
		{"one column", table(40, 2, func() []float64 { return fine()[:1] }), []int{1}, false},
		{"one column and a constant", table(40, 2, func() []float64 { return []float64{random.Float64(), 1} }), []int{1, 1}, false},
		{"one text column", table(100, 1, oneHot), []int{60}, false},
		{"one row throughout", table(1, 1000, fine), []int{1, 1, 1}, false},
		{"two rows throughout", table(2, 500, fine), []int{1, 1, 1}, false},
	} {
		for policy, want := range map[Policy]bool{Auto: tt.want, Keep: false, Group: true} {
			groups, summary := Resolve(t.Context(), tt.m, tt.widths, nil, policy)
			if summary.Copies == 0 || summary.Grouped != want || (groups != nil) != want {
				t.Errorf("%s under %s: %+v, want grouped %v", tt.name, policy, summary, want)
			}
		}
	}
}

func TestCopiesJoinTheirGroups(t *testing.T) {
	m := &matrix.Dense{Rows: 7, Cols: 1, Data: []float64{1, 2, 3, 2, 4, 4, 5}}
	got, summary := Resolve(t.Context(), m, []int{1}, dataset.Groups{3, 3, 1, 2, 2, 0, 4}, Group)
	if want := (dataset.Groups{0, 0, 1, 0, 0, 0, 2}); !slices.Equal(got, want) || summary.Copies != 2 {
		t.Errorf("got %v with %d copies, want %v with 2", got, summary.Copies, want)
	}
}
