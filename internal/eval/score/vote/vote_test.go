package vote

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

func leaveOneOut(t rapid.TB, p knn.Problem, ks []int, labels ...dataset.Label) (score.Summaries, score.Results) {
	lists, err := knn.Search(context.Background(), p, []metric.Distance{metric.Norm(1)}, slices.Max(ks), knn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	summaries, results, err := LeaveOneOut(context.Background(), lists[0], p, []knn.TieRule{knn.Shared}, ks, labels)
	if err != nil {
		t.Fatal(err)
	}
	return summaries, results
}

// coarseTable has so few values that most rows have ties at the edge.
func coarseTable(r *rand.Rand, rows, classes int) (*matrix.Dense, []string) {
	m, names := matrix.New(rows, 3), make([]string, rows)
	for i := range m.Data {
		m.Data[i] = float64(r.IntN(3))
	}
	for row := range names {
		names[row] = fmt.Sprint(r.IntN(classes))
	}
	return m, names
}

// exactVotes returns the votes that one row gets for each class, as fractions.
func exactVotes(m *matrix.Dense, label dataset.Label, query, k int) (votes []*big.Rat, tied bool) {
	distances := make([]float64, m.Rows)
	for row := range distances {
		for j, x := range m.Row(row) {
			distances[row] += math.Abs(x - m.At(query, j))
		}
	}
	distances[query] = math.Inf(1)
	sorted := slices.Sorted(slices.Values(distances))
	edge := sorted[k-1]
	nearer, _ := slices.BinarySearch(sorted, edge)
	within, _ := slices.BinarySearch(sorted, edge+0.5)
	for range label.Classes {
		votes = append(votes, new(big.Rat))
	}
	for row, distance := range distances {
		if vote := votes[label.ClassOf[row]]; distance < edge {
			vote.Add(vote, big.NewRat(1, 1))
		} else if distance == edge {
			vote.Add(vote, big.NewRat(int64(k-nearer), int64(within-nearer)))
		}
	}
	return votes, within > k
}

func TestMatchesExactFractions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := random.New(rapid.Uint64().Draw(t, "seed"), "test")
		m, names := coarseTable(r, rapid.IntRange(8, 70).Draw(t, "rows"), rapid.SampledFrom([]int{1, 2, 2, 3, 40}).Draw(t, "classes"))
		label := dataset.NewLabel("kind", names)
		summaries, results := leaveOneOut(t, knn.Problem{Rows: m}, []int{1, 2, 5, 7}, label)
		for i, got := range summaries {
			classes, gotWinners := len(label.Classes), results[i].Outcomes.Winners(label)
			right, chosen := make([]float64, classes), make([]float64, classes)
			var want score.Summary
			for row, class := range label.ClassOf {
				votes, tied := exactVotes(m, label, row, got.K)
				most := slices.MaxFunc(votes, (*big.Rat).Cmp)
				var winners []int32
				for c, vote := range votes {
					if vote.Cmp(most) == 0 {
						winners = append(winners, int32(c))
					}
				}
				if !slices.Equal(gotWinners[row], winners) {
					t.Fatalf("k = %d: row %d goes to %v, want %v", got.K, row, gotWinners[row], winners)
				}
				for _, winner := range winners {
					chosen[winner] += 1 / float64(len(winners))
					if winner == class {
						right[class] += 1 / float64(len(winners))
					}
				}
				own, _ := votes[class].Float64()
				want.TNNSC += own
				if tied {
					want.TiedRows++
				}
			}
			for c, rows := range label.Counts() {
				want.Accuracy += right[c] / float64(m.Rows)
				want.BalancedAccuracy += right[c] / float64(rows*classes)
				want.MacroF1 += 2 * right[c] / (float64(rows) + chosen[c]) / float64(classes)
			}
			gap := math.Abs(got.TNNSC-want.TNNSC) + math.Abs(got.Accuracy-want.Accuracy) +
				math.Abs(got.BalancedAccuracy-want.BalancedAccuracy) + math.Abs(got.MacroF1-want.MacroF1)
			if classes == 2 {
				gap += math.Abs(*got.Sensitivity-right[1]/float64(got.ClassCounts[1])) + math.Abs(*got.Specificity-right[0]/float64(got.ClassCounts[0]))
			}
			if !(gap < 1e-11) || got.TiedRows != want.TiedRows || (got.Sensitivity != nil) != (classes == 2) {
				t.Fatalf("got %+v, want %+v", got, want)
			}
		}
	})
}

func TestShufflingChangesNoBit(t *testing.T) {
	r, ks := random.New(1, "test"), []int{1, 4, 11}
	for _, rows := range []int{90, 3000} {
		m, names := coarseTable(r, rows, 7)
		want, _ := leaveOneOut(t, knn.Problem{Rows: m}, ks, dataset.NewLabel("kind", names))
		order, moved := r.Perm(rows), make([]string, rows)
		for i, row := range order {
			moved[i] = names[row]
		}
		shuffled := matrix.SelectColumns(matrix.SelectRows(m, order), []int{2, 0, 1})
		if got, _ := leaveOneOut(t, knn.Problem{Rows: shuffled}, ks, dataset.NewLabel("kind", moved)); !reflect.DeepEqual(got, want) {
			t.Errorf("shuffled rows give %+v, want %+v", got, want)
		}
	}
}

func TestCheckK(t *testing.T) {
	for _, tt := range []struct {
		k, rows int
		groups  dataset.Groups
		want    string
	}{
		{44, 45, nil, "<nil>"},
		{45, 45, nil, "k = 45, but each row has only 44 other rows"},
		{1, 1, nil, "at least 2 rows"},
		{2, 3, dataset.Groups{0, 0, 1}, "<nil>"},
		{1, 3, dataset.Groups{0, 0, 0}, "all 3 rows are in one group"},
	} {
		if got := fmt.Sprint(CheckK(tt.k, tt.rows, tt.groups)); !strings.Contains(got, tt.want) {
			t.Errorf("%+v: got %s", tt, got)
		}
	}
}

func BenchmarkTally(b *testing.B) {
	_, names := coarseTable(random.New(1, "test"), 100_000, 2)
	label := dataset.NewLabel("kind", names)
	votes := []knn.Vote{{Class: 0, Weight: 3.5}, {Class: 1, Weight: 1.5}}
	for b.Loop() {
		tally := NewTally(label)
		for query := range names {
			tally.Add(knn.Ballot{Query: query, Votes: votes})
		}
		tally.Finish(score.Setting{})
	}
}
