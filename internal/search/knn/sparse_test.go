package knn

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// thin sets most cells to their column's fill, and some whole rows. Copies stay copies.
func thin(r *rand.Rand, m *matrix.Dense, density float64, fill []float64) {
	numberOf, firstRow := matrix.Distinct(context.Background(), m, nil)
	for i := range m.Rows {
		empty := r.IntN(10) == 0
		for j := range m.Cols {
			if first := int(firstRow[numberOf[i]]); first < i {
				m.Row(i)[j] = m.At(first, j)
			} else if empty || r.Float64() > density+1/float64(j+2) {
				m.Row(i)[j] = fill[j]
			}
		}
	}
}

type weighedVote struct {
	query, k int
	Vote
}

func votesOf(t *rapid.T, l *Lists, p Problem, label dataset.Label) (votes []weighedVote) {
	err := l.Ballots(context.Background(), p, Shared, []int{1, (l.Depth + 1) / 2, l.Depth}, dataset.Labels{label}, func(b Ballot) {
		for _, vote := range b.Votes {
			votes = append(votes, weighedVote{b.Query, b.K, vote})
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(votes, func(a, b weighedVote) int { return cmp.Or(a.query-b.query, a.k-b.k, int(a.Class-b.Class)) })
	return votes
}

func TestSparseSearchMatchesDense(t *testing.T) {
	ctx := context.Background()
	rapid.Check(t, func(t *rapid.T) {
		p, r := drawProblem(t)
		all := append(metric.PaperNorms(), otherDistances...)
		all = append(all, all[len(all)-len(metric.Names()):]...)
		d := all[r.IntN(len(all))]
		t.Log(d)
		fill, density := make([]float64, p.Rows.Cols), []float64{0, 0.05, 0.5}[r.IntN(3)]
		scaled := (d.Family == metric.FamilyLp || d == metric.Cosine) && r.IntN(3) == 0
		if scaled {
			copy(fill, p.Rows.Row(0))
		}
		for _, m := range slices.Compact([]*matrix.Dense{p.Rows, p.queries()}) {
			for i, v := range m.Data {
				if d.NonNegative() {
					m.Data[i] = math.Abs(v)
				}
			}
			thin(r, m, density, fill)
		}
		if p.Queries == nil && r.IntN(3) == 0 {
			for _, row := range r.Perm(p.Rows.Rows)[:1+p.Rows.Rows/3] {
				p.Subset = append(p.Subset, int32(row))
			}
		}
		if !scaled {
			fill = nil
		}
		sparse := p
		if sparse.Rows = p.Rows.Compressed(fill); p.Queries != nil && r.IntN(2) == 0 {
			sparse.Queries = p.Queries.Compressed(fill)
		}
		depth := []int{1, 3, 11, 40}[r.IntN(4)]
		want, err := Search(ctx, p, []metric.Distance{d}, depth, Options{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := Search(ctx, sparse, []metric.Distance{d}, depth, Options{strategy: byInvertedIndex})
		if err != nil {
			t.Fatal(err)
		}
		wantDistances, _ := want[0].Distances(ctx, p, depth)
		gotDistances, _ := got[0].Distances(ctx, sparse, depth)
		if d == metric.Correlation || d == metric.Cosine && scaled {
			// A row's unlisted cells are added in one term, which rounds differently.
			if !slices.EqualFunc(gotDistances.Data, wantDistances.Data, func(a, b float64) bool { return math.Abs(a-b) < 1e-13 }) {
				t.Fatalf("the distances are\n%v, not\n%v", gotDistances.Data, wantDistances.Data)
			}
			checkAgainstAllKeys(t, sparse, got[0])
			return
		}
		if !bytes.Equal(marshal(got[0]), marshal(want[0])) {
			t.Fatal("the lists differ")
		}
		if !slices.Equal(gotDistances.Data, wantDistances.Data) {
			t.Fatal("the distances differ")
		}
		label := dataset.Label{Classes: make([]string, testClasses)}
		for range p.Rows.Rows {
			label.ClassOf = append(label.ClassOf, int32(r.IntN(testClasses)))
		}
		// So many more columns of zeros change no key, and make the inverted index count the crowded edges.
		wide := *sparse.Rows
		if wide.Cols += 1 << 13; scaled {
			pattern := *wide.Sparse
			pattern.ColumnFill, wide.Sparse = append(slices.Clone(fill), make([]float64, 1<<13)...), &pattern
		}
		if sparse.Rows = &wide; p.Queries != nil {
			queries := *p.Queries.Compressed(fill)
			queries.Cols, queries.Sparse.ColumnFill, sparse.Queries = wide.Cols, wide.Sparse.ColumnFill, &queries
		}
		if got, want := votesOf(t, got[0], sparse, label), votesOf(t, want[0], p, label); !slices.Equal(got, want) {
			t.Fatalf("the votes are\n%v, not\n%v", got, want)
		}
	})
}

// checkAgainstAllKeys holds lists of sparse rows to those from measuring every pair.
func checkAgainstAllKeys(t rapid.TB, p Problem, l *Lists) {
	prepared, err := p.prepare(context.Background(), l.Distance)
	if err != nil {
		t.Fatal(err)
	}
	want, measure := newLists(l.Distance, l.Depth, p.Count()), metric.NewMeasure(l.Distance, cpu.Best)
	r, rows, keys := newRecorder(want, measure), indices.Below[int32](p.Rows.Rows), make([]metric.Key, p.Rows.Rows)
	for query := range p.Count() {
		measure.KeysFrom(keys, prepared.queries(), query, prepared.Rows, rows)
		var ranked []neighbor
		for _, row := range rows {
			if p.Queries != nil || p.groupOf(row) != p.groupOf(int32(p.RowOf(query))) {
				ranked = append(ranked, neighbor{keys[row], row})
			}
		}
		sortNeighbors(ranked)
		r.record(int32(query), ranked, prepared.Queries == nil && p.Groups == nil)
	}
	if want.gatherTies([]*recorder{&r}); !bytes.Equal(marshal(l), marshal(want)) {
		t.Fatalf("the lists under %v differ from those of all keys", l.Distance)
	}
}

func TestALongSparseTableMatchesAllKeys(t *testing.T) {
	p := Problem{Rows: zipfRows(4500, 5000, 12), Subset: []int32{0, 2047, 2048, 4499}}
	lists, err := Search(context.Background(), p, append(metric.PaperNorms(), otherDistances...), 11, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range lists {
		checkAgainstAllKeys(t, p, l)
	}
}

// zipfRows draws about so many cells for each row, from columns whose chances fall as 1/rank.
func zipfRows(rows, columns, cells int) *matrix.Dense {
	r := rand.New(rand.NewPCG(1, 2))
	m := matrix.NewSparse(columns, rows*cells)
	for range rows {
		for range cells * 4 / 3 {
			m.Append(int32(math.Pow(2*float64(columns), r.Float64())/2-0.5), r.Float64())
		}
		m.EndRow()
	}
	return m
}

func TestTheCheaperFormIsChosen(t *testing.T) {
	words, _ := zipfRows(50, 5000, 40).Expanded()
	full := makeRows(rand.New(rand.NewPCG(1, 2)), "binary", 50, 5000, 1, 0).Compressed(nil)
	if (Problem{Rows: words}).inCheaperForm(Options{}).Rows.Sparse == nil || (Problem{Rows: full}).inCheaperForm(Options{}).Rows.Sparse != nil {
		t.Error("word counts should be searched as sparse rows, and half-filled rows as dense ones")
	}
}

func BenchmarkSparse(b *testing.B) {
	p := Problem{Rows: zipfRows(12000, 150000, 100)}
	for _, d := range append(metric.PaperNorms()[1:], metric.Cosine, metric.MinMax) {
		b.Run(d.String(), func(b *testing.B) {
			for b.Loop() {
				if _, err := Search(context.Background(), p, []metric.Distance{d}, 11, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
