package knn

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

var otherDistances = []metric.Distance{
	metric.Norm(0.3), metric.Norm(1.0001), metric.Norm(1.5), metric.Norm(2), metric.Norm(3), metric.Norm(5), metric.Norm(8), metric.Norm(9.5),
	metric.Norm(16), metric.Norm(17), metric.Norm(100), metric.Norm(1000),
}

func init() {
	for family := metric.FamilyLp + 1; family < metric.NumFamilies; family++ {
		otherDistances = append(otherDistances, metric.Distance{Family: family})
	}
}

func drawProblem(t *rapid.T) (p Problem, r *rand.Rand) {
	r = rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	pick := func(name string, values ...float64) float64 {
		v := values[r.IntN(len(values))]
		t.Log(name, v)
		return v
	}
	kinds := slices.Sorted(maps.Keys(cellMakers))
	kind := kinds[r.IntN(len(kinds))]
	rows, columns := 1+r.IntN(int(pick("most rows", 20, 100, 250))), 1+r.IntN(int(pick("most columns", 3, 20, 20, 140)))
	t.Log(kind, rows, "x", columns)
	magnitude, copyShare := pick("magnitude", 1, 1, 1, 1e-150, 1e150), pick("copies", 0, 0, 0.2, 0.95)
	p.Rows = makeRows(r, kind, rows, columns, magnitude, copyShare)
	switch pick("groups or queries", 0, 0, 1, 2) {
	case 1:
		groups := 1 + r.IntN(rows)
		for range rows {
			p.Groups = append(p.Groups, int32(r.IntN(groups)))
		}
	case 2:
		p.Queries = makeRows(r, kind, 1+r.IntN(40), columns, magnitude, 0)
		copy(p.Queries.Row(0), p.Rows.Row(0))
	}
	return p, r
}

// runRemotely runs shards as a worker would: from their JSON, last first.
func runRemotely(p Problem) func([]Shard, func(int, *Part) error) error {
	return func(shards []Shard, merge func(int, *Part) error) error {
		for i, shard := range slices.Backward(shards) {
			var remote Shard
			text, _ := json.Marshal(shard)
			if err := json.Unmarshal(text, &remote); err != nil {
				return err
			}
			part, err := remote.Run(context.Background(), p)
			if err != nil {
				return err
			}
			data, _ := part.MarshalBinary()
			var stored Part
			if err := errors.Join(stored.UnmarshalBinary(data), merge(i, &stored)); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestEveryStrategyAndPathMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, r := drawProblem(t)
		distances := metric.PaperNorms()
		if r.IntN(3) > 0 {
			distances = []metric.Distance{otherDistances[r.IntN(len(otherDistances))], distances[r.IntN(len(distances))]}
		}
		if distances[0].NonNegative() {
			for _, m := range []*matrix.Dense{p.Rows, p.queries()} {
				for i, v := range m.Data {
					m.Data[i] = math.Abs(v)
				}
			}
		}
		depth := []int{1, 3, 11, 11, 40}[r.IntN(5)]
		want, err := Search(context.Background(), p, distances, depth, Options{})
		if err != nil {
			t.Fatal(err)
		}
		label := dataset.Label{Classes: make([]string, testClasses)}
		for range p.Rows.Rows {
			label.ClassOf = append(label.ClassOf, int32(r.IntN(testClasses)))
		}
		for _, l := range want {
			checkLists(t, p, l, label)
		}
		for _, path := range cpu.Available() {
			for _, strategy := range []Strategy{tree, dense, product, byStream} {
				o := Options{path: &path, strategy: strategy, width: r.IntN(2), tangents: r.IntN(2) == 0}
				if r.IntN(4) == 0 {
					o.RunShards, o.ShardCycles = runRemotely(p), float64(len(p.Rows.Data)*p.Rows.Rows)/100
				}
				got, err := Search(context.Background(), p, distances, depth, o)
				if err != nil {
					t.Fatal(err)
				}
				for i := range got {
					if !bytes.Equal(marshal(got[i]), marshal(want[i])) {
						t.Fatalf("%v by %v on %v gives other lists", distances[i], strategy, path)
					}
				}
			}
		}
	})
}

func marshal(l *Lists) []byte {
	data, _ := l.MarshalBinary()
	return data
}

func checkLists(t *rapid.T, p Problem, fresh *Lists, label dataset.Label) {
	var l Lists
	if err := l.UnmarshalBinary(marshal(fresh)); err != nil {
		t.Fatal(err)
	}
	o, ks := newOracle(p, l.Distance), []int{1, (l.Depth + 1) / 2, l.Depth}
	ranked := make([][]neighbor, l.Queries())
	for query := range ranked {
		ranked[query] = o.ranked(query, false)
		want := ranked[query][:min(l.Depth, len(ranked[query]))]
		if got := l.Nearest(nil, query, l.Depth); !slices.EqualFunc(got, want, func(row int32, n neighbor) bool { return row == n.row }) {
			t.Fatalf("%v: query %d has the neighbours %v, want %v", l.Distance, query, got, want)
		}
	}
	for _, rule := range []TieRule{Shared, Published} {
		if rule == Published && (p.Queries != nil || p.Groups != nil || l.Distance.Transforms()) {
			continue
		}
		seen := make(map[[2]int]int)
		var failure []Ballot
		err := l.Ballots(context.Background(), p, rule, ks, dataset.Labels{label}, func(b Ballot) {
			seen[[2]int{b.Query, b.K}]++
			want, tied := o.sharedVotes(ranked[b.Query], ks[b.K], label.ClassOf)
			if rule == Published {
				want = [testClasses]float64{}
				all := o.ranked(b.Query, true)[1:]
				for _, n := range all[:min(ks[b.K], len(all))] {
					want[label.ClassOf[n.row]]++
				}
			}
			for _, vote := range b.Votes {
				want[vote.Class] -= vote.Weight
			}
			if b.Tied != tied || slices.Max(want[:]) > 1e-9 || slices.Min(want[:]) < -1e-9 {
				b.Votes = slices.Clone(b.Votes)
				failure = append(failure, b)
			}
		})
		if err != nil || len(failure) > 0 || len(seen) != l.Queries()*len(ks) || slices.Max(slices.Collect(maps.Values(seen))) != 1 {
			t.Fatalf("%v, %v ties: %d ballots, error %v, wrong ones %+v", l.Distance, rule, len(seen), err, failure)
		}
	}
}

func TestLargerTablesMatchBruteForceForAnyNumberOfThreads(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes minutes under an emulator")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	r := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []struct {
		kind          string
		rows, columns int
	}{{"gaussian", 6000, 3}, {"heavy", 3000, 12}, {"integers", 2000, 30}, {"clustered", 1200, 200}, {"binary", 1500, 40}} {
		p := Problem{Rows: makeRows(r, shape.kind, shape.rows, shape.columns, 1, 0.01)}
		distances := append(metric.PaperNorms(), metric.Cosine)
		var first [][]byte
		for _, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			lists, err := Search(t.Context(), p, distances, 11, Options{})
			if err != nil {
				t.Fatal(err)
			}
			for i, l := range lists {
				if first = append(first, marshal(l)); !bytes.Equal(first[i], marshal(l)) {
					t.Errorf("%s, %v: %d threads give other lists than one", shape.kind, l.Distance, threads)
				}
				o, query := newOracle(p, l.Distance), 0
				for range 10 {
					query = r.IntN(shape.rows)
					if got, want := l.Nearest(nil, query, 11), o.ranked(query, false)[:11]; !slices.EqualFunc(got, want, func(row int32, n neighbor) bool { return row == n.row }) {
						t.Errorf("%s, %v: query %d has the neighbours %v, want %v", shape.kind, l.Distance, query, got, want)
					}
				}
			}
		}
	}
}

func TestCountPairsAndDistancesMatchBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows := makeRows(r, []string{"gaussian", "integers"}[r.IntN(2)], 2+r.IntN(100), 1+r.IntN(6), 1, 0.1)
		radii, want := []float64{1, 3 * r.Float64()}, make([]int64, 2)
		nearest := math.Inf(1)
		for i := range rows.Rows {
			for j := range i {
				square := 0.0
				for c, v := range rows.Row(i) {
					square += (v - rows.At(j, c)) * (v - rows.At(j, c))
				}
				for n, radius := range radii {
					if math.Sqrt(square) < radius {
						want[n]++
					}
				}
				if j == 0 {
					nearest = min(nearest, math.Sqrt(square))
				}
			}
		}
		if got, err := CountPairs(context.Background(), rows, radii); err != nil || !slices.Equal(got, want) {
			t.Fatalf("CountPairs = %v, %v; want %v", got, err, want)
		}
		lists, _ := Search(context.Background(), Problem{Rows: rows}, []metric.Distance{metric.Norm(2)}, 1, Options{})
		if got, err := lists[0].Distances(t.Context(), Problem{Rows: rows}, 1); err != nil || math.Abs(got.At(0, 0)-nearest) > 1e-12 {
			t.Fatalf("the first row's nearest distance is %v, %v; want %v", got.At(0, 0), err, nearest)
		}
	})
}

func TestSearchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p := Problem{Rows: makeRows(rand.New(rand.NewPCG(1, 2)), "gaussian", 2000, 20, 1, 0)}
	if _, err := Search(ctx, p, metric.PaperNorms(), 11, Options{Progress: func(float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v, want cancellation", err)
	}
}

func TestSmallNormsShareTheTangentsOfTheLeast(t *testing.T) {
	if cpu.Best == cpu.Portable {
		t.Skip("this processor has no kernel for tangents")
	}
	p := Problem{Rows: makeRows(rand.New(rand.NewPCG(1, 2)), "gaussian", 30_000, 10, 1, 0)}
	x := newIndex(t.Context(), p, cpu.Best)
	var plans []*distancePlan
	for _, d := range []metric.Distance{metric.Norm(0.1), metric.Norm(0.01)} {
		plans = append(plans, &distancePlan{estimator: x.newEstimator(d), answer: &answer{lists: newLists(d, 11, p.Count())}})
	}
	passes := plan(t.Context(), x, plans, Options{})
	if m := passes[0].plans[0]; len(passes) != 1 || !m.sumsTangents() || m.filter.P != 0.01 || len(m.followers) != 1 {
		t.Errorf("%d passes, of which the first has p = %v and %d followers", len(passes), m.filter.P, len(m.followers))
	}
}
