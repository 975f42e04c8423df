package bootstrap

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
	"whichnorm/pipeline/task/tasktest"
)

var ks = []int{1, 5, 11}

func intervals(t *testing.T, p knn.Problem, classes []string, seed uint64) (score.Summaries, []Row) {
	labels := dataset.Labels{dataset.NewLabel("kind", classes)}
	lists, err := knn.Search(t.Context(), p, []metric.Distance{metric.Norm(2)}, 11, knn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	summaries, results, err := vote.LeaveOneOut(t.Context(), lists[0], p, []knn.TieRule{knn.Shared}, ks, labels)
	if err != nil {
		t.Fatal(err)
	}
	order := tasktest.Run(t, Order{Features: task.Literal(p.Rows), Labels: task.Literal(labels), Groups: task.Literal(p.Groups)})
	return summaries, tasktest.Rows[Row](tasktest.Run(t, Spec{
		Results: task.Literal(results), Lists: task.Literal(lists[0]), Labels: task.Literal(labels), Units: Units.Of(order), Seed: seed,
	}))
}

// twoClasses draws 300 normal rows whose classes' means are 1.5 apart.
func twoClasses(r *rand.Rand, cols int) (*matrix.Dense, []string) {
	m, classes := matrix.New(300, cols), make([]string, 300)
	for row := range classes {
		for j := range cols {
			m.Row(row)[j] = r.NormFloat64()
		}
		class := r.IntN(2)
		m.Row(row)[0] += 1.5 * float64(class)
		classes[row] = fmt.Sprint(class)
	}
	return m, classes
}

func TestIntervalsHoldTheMeanAccuracy(t *testing.T) {
	const samples = 2500 // The standard error of a coverage is then 0.005.
	for _, cols := range []int{2, 50} {
		means, all := make([]float64, len(ks)), make([][]Row, samples)
		for sample := range all {
			m, classes := twoClasses(random.New(1, "test", cols, sample), cols)
			var summaries score.Summaries
			summaries, all[sample] = intervals(t, knn.Problem{Rows: m}, classes, uint64(sample))
			for i := range means {
				means[i] += summaries[i].Accuracy / samples
			}
		}
		for i, mean := range means {
			held := 0
			for _, rows := range all {
				if rows[i].Low <= mean && mean <= rows[i].High {
					held++
				}
			}
			coverage := float64(held) / samples
			t.Logf("%d columns, k = %d: coverage %.3f", cols, ks[i], coverage)
			if coverage < 0.92 || coverage > 0.995 {
				t.Errorf("%d columns, k = %d: the intervals hold the mean %.3f of the time", cols, ks[i], coverage)
			}
		}
	}
}

func TestOnlyTheSeedChangesIntervals(t *testing.T) {
	r := random.New(1, "test")
	for _, grouped := range []bool{false, true} {
		m, classes := twoClasses(r, 6)
		for i, x := range m.Data {
			m.Data[i] = float64(min(1, max(0, int(x+0.5))))
		}
		order, moved := r.Perm(m.Rows), make([]string, m.Rows)
		p, shuffled := knn.Problem{Rows: m}, knn.Problem{Rows: matrix.SelectColumns(matrix.SelectRows(m, order), r.Perm(m.Cols))}
		for i, row := range order {
			moved[i] = classes[row]
			if grouped {
				p.Groups, shuffled.Groups = append(p.Groups, int32(i/3)), append(shuffled.Groups, int32(99-row/3))
			}
		}
		_, want := intervals(t, p, classes, 1)
		if _, got := intervals(t, shuffled, moved, 1); !slices.Equal(got, want) {
			t.Errorf("groups %v: shuffling gives %v, want %v", grouped, got, want)
		}
		if _, got := intervals(t, p, classes, 2); slices.Equal(got, want) {
			t.Errorf("groups %v: another seed gives the same intervals", grouped)
		}
	}
}
