package knn

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// narrowed returns a table's cells in another type.
func narrowed[T float32 | uint8](m *matrix.Dense, convert func(float64) T) *matrix.Dense {
	cells := make([]T, len(m.Data))
	for i, v := range m.Data {
		cells[i] = convert(v)
	}
	return matrix.Borrow(m.Rows, m.Cols, cells)
}

// inAnyType returns a table like m, of float64, float32 or bytes.
func inAnyType(r *rand.Rand, m *matrix.Dense) *matrix.Dense {
	switch r.IntN(3) {
	case 0:
		return narrowed(m, func(v float64) float32 { return float32(min(max(v, -math.MaxFloat32), math.MaxFloat32)) })
	case 1:
		return narrowed(m, func(v float64) uint8 { return uint8(math.Mod(math.Abs(v), 6.4) * 39) })
	}
	return m
}

func checkNearest(t *rapid.T, p Problem, l *Lists) {
	p.Rows, p.Queries = p.Rows.Wide(context.Background()), p.Queries.Wide(context.Background())
	o := newOracle(p, l.Distance)
	for query := range l.Queries() {
		want := o.ranked(query, false)
		want = want[:min(l.Depth, len(want))]
		if got := l.Nearest(nil, query, l.Depth); !slices.EqualFunc(got, want, func(row int32, n neighbor) bool { return row == n.row }) {
			t.Fatalf("%v: query %d has the neighbours %v, want %v", l.Distance, query, got, want)
		}
	}
}

var streamedDistances = []metric.Distance{metric.Norm(1), metric.Norm(2), metric.Norm(1), metric.Norm(2), metric.Cosine, metric.Correlation, metric.Norm(0.5), metric.Norm(math.Inf(1))}

// drawQueries gives problems with several chunks of columns, or few enough for a lattice.
func drawQueries(t *rapid.T) (Problem, metric.Distance, *rand.Rand) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	kind := rapid.SampledFrom([]string{"gaussian", "heavy", "integers", "offset", "far clusters", "row scales", "column scales"}).Draw(t, "kind")
	most := rapid.SampledFrom([][3]int{{600, 4, 100}, {200, 30, 80}, {80, 600, 20}}).Draw(t, "most rows, columns and queries")
	columns, magnitude := 1+r.IntN(most[1]), rapid.SampledFrom([]float64{1, 1, 1e-170, 1e140}).Draw(t, "magnitude")
	return Problem{
		Rows:    inAnyType(r, makeRows(r, kind, 1+r.IntN(most[0]), columns, magnitude, 0.1)),
		Queries: inAnyType(r, makeRows(r, kind, 1+r.IntN(most[2]), columns, magnitude*float64(1+r.IntN(2)*r.IntN(50)), 0)),
	}, rapid.SampledFrom(streamedDistances).Draw(t, "distance"), r
}

func TestStreamsMatchBruteForceForEveryCellTypeAndPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, d, r := drawQueries(t)
		depth := 1 + r.IntN(15)
		want, err := Search(context.Background(), p, []metric.Distance{d}, depth, Options{strategy: tree})
		if err != nil {
			t.Fatal(err)
		}
		checkNearest(t, p, want[0])
		for _, path := range cpu.Available() {
			got, err := Search(context.Background(), p, []metric.Distance{d}, depth, Options{path: &path, strategy: byStream, hopeful: r.IntN(3) > 0})
			if err != nil || !bytes.Equal(marshal(got[0]), marshal(want[0])) {
				t.Fatalf("a stream on %v gives other lists, with error %v", path, err)
			}
		}
	})
}

func TestAStreamLeavesEachQueryOfASubsetOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, r := drawProblem(t)
		p.Queries = nil
		for _, row := range r.Perm(p.Rows.Rows)[:1+r.IntN(p.Rows.Rows)] {
			p.Subset = append(p.Subset, int32(row))
		}
		distances := []metric.Distance{rapid.SampledFrom(streamedDistances).Draw(t, "distance")}
		want, _ := Search(context.Background(), p, distances, 5, Options{strategy: tree})
		got, err := Search(context.Background(), p, distances, 5, Options{strategy: byStream, hopeful: r.IntN(2) == 0})
		if err != nil || !bytes.Equal(marshal(got[0]), marshal(want[0])) {
			t.Fatalf("a stream gives other lists than a tree, with error %v", err)
		}
	})
}

func TestEverySearchOfAnIndexMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, d, r := drawQueries(t)
		x, err := NewIndex(context.Background(), p.Rows, d)
		if err != nil {
			t.Fatal(err)
		}
		for range 4 {
			asked := Problem{Rows: p.Rows, Queries: matrix.SelectRows(p.Queries, r.Perm(p.Queries.Rows)[:1+r.IntN(1+r.IntN(min(40, p.Queries.Rows)))])}
			l, _, err := x.Search(context.Background(), asked.Queries, 1+r.IntN(3))
			if err != nil {
				t.Fatal(err)
			}
			checkNearest(t, asked, l)
		}
	})
}

func TestRowsThatLieFarApartWalkTheTreeAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		kind, columns := rapid.SampledFrom([]string{"gaussian", "heavy", "integers", "far clusters"}).Draw(t, "kind"), 1+r.IntN(4)
		p := Problem{Rows: makeRows(r, kind, 1500+r.IntN(3000), columns, 1, 0.01)}
		x, err := NewIndex(context.Background(), p.Rows, rapid.SampledFrom(streamedDistances).Draw(t, "distance"))
		if err != nil {
			t.Fatal(err)
		}
		for _, count := range []int{1, 1, 20, 3} {
			p.Queries = makeRows(r, []string{kind, "gaussian"}[r.IntN(2)], count, columns, 1, 0)
			l, distances, err := x.Search(context.Background(), p.Queries, 1+r.IntN(30))
			if err != nil {
				t.Fatal(err)
			}
			checkNearest(t, p, l)
			l.keys = nil
			if measured, _ := l.Distances(context.Background(), p, l.Depth); !slices.Equal(distances.Data, measured.Data) {
				t.Fatalf("the recorded distances are %v, and those measured again %v", distances.Data, measured.Data)
			}
		}
	})
}

func TestFewQueriesNeedNoCopyOfTheRows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	wide := makeRows(r, "gaussian", 40_000, 200, 1, 0)
	rows, queries := narrowed(wide, func(v float64) float32 { return float32(v) }), makeRows(r, "gaussian", 3, 200, 1, 0)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for _, d := range []metric.Distance{metric.Norm(1), metric.Norm(2), metric.Norm(math.Inf(1)), metric.Cosine} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		x, err := NewIndex(t.Context(), rows, d)
		if err == nil {
			_, _, err = x.Search(t.Context(), queries, 11)
		}
		runtime.ReadMemStats(&after)
		if took := after.TotalAlloc - before.TotalAlloc; err != nil || took > uint64(rows.Cells()/2) {
			t.Errorf("%v: the search took %d bytes for %d cells, with error %v", d, took, rows.Cells(), err)
		}
	}
}

func TestAStreamGivesUpWhereItsSieveIsBlind(t *testing.T) {
	if cpu.Best < cpu.AVX2 {
		t.Skip("this processor has no kernel for the sieve")
	}
	r := rand.New(rand.NewPCG(1, 2))
	for kind, want := range map[string]bool{"gaussian": true, "far clusters": false} {
		p := Problem{Rows: makeRows(r, kind, 20_000, 20, 1, 0), Queries: makeRows(r, kind, 300, 20, 1, 0)}
		s, lists := newSource(p.Rows, metric.Norm(2), cpu.Best), newLists(metric.Norm(2), 5, p.Count())
		c := s.cost(t.Context(), p, lists.Depth)
		if tried := s.trySieve(t.Context(), p, lists.Depth, c); tried.total < tried.otherwise != want {
			t.Errorf("%s: the trial expects %v cycles, against %v by an index", kind, tried.total, tried.otherwise)
		}
		if done := s.stream(t.Context(), p, lists, c, nil); done != want {
			t.Errorf("%s: the stream finished: %v", kind, done)
		}
	}
}

func TestAStreamTakesManyQueriesInBatches(t *testing.T) {
	r, depth := rand.New(rand.NewPCG(1, 2)), 1000
	for _, columns := range []int{3, 9} {
		p := Problem{Rows: makeRows(r, "heavy", 1200, columns, 1, 0.01), Queries: makeRows(r, "heavy", batchQueries(depth)+20, columns, 1, 0)}
		var done float64
		var mutex sync.Mutex
		got, err := Search(t.Context(), p, []metric.Distance{metric.Norm(2)}, depth, Options{strategy: byStream, hopeful: true, Progress: func(share float64) {
			mutex.Lock()
			defer mutex.Unlock()
			done = max(done, share)
		}})
		want, _ := Search(t.Context(), p, []metric.Distance{metric.Norm(2)}, depth, Options{strategy: dense})
		if err != nil || done != 1 || !bytes.Equal(marshal(got[0]), marshal(want[0])) {
			t.Errorf("%d columns: the stream reports a share of %v, or gives other lists, with error %v", columns, done, err)
		}
	}
}
