package knn

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
)

// censusRows has six numeric columns, and one-hot columns for categories of falling frequency.
func censusRows(r *rand.Rand, rows int, categories ...int) *matrix.Dense {
	const numeric = 6
	columns := numeric
	for _, count := range categories {
		columns += count
	}
	m := matrix.New(rows, columns)
	for i := range rows {
		row := m.Row(i)
		copy(row, []float64{float64(r.IntN(70)), r.ExpFloat64(), float64(r.IntN(16)), float64(r.IntN(12)/11) * r.ExpFloat64(), r.NormFloat64(), math.Round(4 * r.NormFloat64())})
		row = row[numeric:]
		for _, count := range categories {
			row[int(r.ExpFloat64()*r.ExpFloat64()*math.Sqrt(float64(count))/1.5)%count], row = 1, row[count:]
		}
	}
	return m
}

// scaleColumns maps each column to [0, 1], or to z-scores.
func scaleColumns(m *matrix.Dense, zscores bool) *matrix.Dense {
	scaled := matrix.New(m.Rows, m.Cols)
	for j := range m.Cols {
		column := m.Column(j)
		origin, unit := slices.Min(column), slices.Max(column)-slices.Min(column)
		if zscores {
			origin, unit = stat.PopMeanStdDev(column, nil)
		}
		for i, v := range column {
			if unit > 0 {
				scaled.Row(i)[j] = (v - origin) / unit
			}
		}
	}
	return scaled
}

func randomLabel(r *rand.Rand, rows int) dataset.Label {
	label := dataset.Label{Classes: make([]string, testClasses)}
	for range rows {
		label.ClassOf = append(label.ClassOf, int32(r.IntN(testClasses)))
	}
	return label
}

// matchesOnEveryPath compares a search by each strategy and path with brute force.
func matchesOnEveryPath(t *rapid.T, r *rand.Rand, p Problem, distances ...metric.Distance) {
	label, depth := randomLabel(r, p.Rows.Rows), 1+r.IntN(12)
	var want []*Lists
	for _, path := range cpu.Available() {
		for _, strategy := range []Strategy{tree, dense} {
			o := Options{path: &path, strategy: strategy, width: r.IntN(2), tangents: r.IntN(2) == 0}
			if r.IntN(4) == 0 {
				o.RunShards, o.ShardCycles = runRemotely(p), float64(len(p.Rows.Data)*p.Rows.Rows)/20
			}
			got, err := Search(context.Background(), p, distances, depth, o)
			if err != nil {
				t.Fatal(err)
			}
			for i, l := range got {
				if len(want) == i {
					checkLists(t, p, l, label)
					want = append(want, l)
				} else if !bytes.Equal(marshal(l), marshal(want[i])) {
					t.Fatalf("%v by %v on %v gives other lists", l.Distance, strategy, path)
				}
			}
		}
	}
}

func TestFaintColumnsMatchBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows := makeRows(r, []string{"gaussian", "integers", "heavy"}[r.IntN(3)], 40+r.IntN(40), 4+r.IntN(6), 1, 0.05)
		for range 1 + r.IntN(3) {
			rows.Data[r.IntN(len(rows.Data))] = []float64{9.97e36, 1e20, 1e300}[r.IntN(3)]
		}
		p := Problem{Rows: scaleColumns(rows, false)}
		if r.IntN(3) == 0 {
			p.Queries = matrix.SelectRows(p.Rows, r.Perm(20))
			p.Queries.Data[r.IntN(len(p.Queries.Data))] = -1
		}
		matchesOnEveryPath(t, r, p, metric.Norm(0.01), metric.Norm(0.1))
	})
}

func TestLiftedColumnsCountInTheEstimate(t *testing.T) {
	rows := makeRows(rand.New(rand.NewPCG(1, 2)), "gaussian", 2*tile.Side, 5, 1, 0)
	rows.Row(0)[2] = 9.97e36
	for _, path := range cpu.Available() {
		s := newIndex(t.Context(), Problem{Rows: scaleColumns(rows, false)}, path).newEstimator(metric.Norm(0.01)).liftFaintColumns(t.Context())
		values, exact := make([]tile.Values, 1), s.newReranker()
		s.kernel().Sum(values, s.known.block(0), s.known.block(1), func() bool { return true })
		for i, v := range values[0] {
			slot, row := i%tile.Side, s.known.rows[tile.Side+i/tile.Side]
			most := s.maxEstimate(exact.keyOf(slot, row), slot)
			if filled := row == 0 || s.known.rows[slot] == 0; v > most || !filled && v.Float() < 0.999*most.Float() {
				t.Fatalf("%v: the estimate is %v, and its bound %v", path, v.Float(), most.Float())
			}
		}
	}
}

func TestGroupsThatLieApartMatchBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		p, groups := Problem{Rows: makeRows(r, "gaussian", 60+r.IntN(260), 1+r.IntN(8), 1, 0)}, 1+r.IntN(4)
		for i := range p.Rows.Rows {
			p.Groups = append(p.Groups, int32(i%groups))
			p.Rows.Row(i)[0] += float64(30 * ((i + r.IntN(100)/99) % groups))
		}
		matchesOnEveryPath(t, r, p, metric.Norm([]float64{1, 2, math.Inf(1)}[r.IntN(3)]))
	})
}

func TestSharesMatchBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		kinds := slices.Sorted(maps.Keys(cellMakers))
		families := []metric.Family{metric.FamilyMinMax, metric.FamilyJaccard, metric.FamilyBrayCurtis}
		p := Problem{Rows: makeRows(r, kinds[r.IntN(len(kinds))], 40+r.IntN(60), leastShareColumns+r.IntN(2)*70+r.IntN(9), 1, 0.1)}
		for i, v := range p.Rows.Data {
			p.Rows.Data[i] = math.Abs(v)
		}
		clear(p.Rows.Row(r.IntN(p.Rows.Rows)))
		if r.IntN(3) == 0 {
			p.Queries = matrix.SelectRows(p.Rows, r.Perm(35))
		}
		matchesOnEveryPath(t, r, p, metric.Distance{Family: families[r.IntN(len(families))]}, metric.Norm(1))
	})
}

// BenchmarkCliffs times the search and the vote on data that is awkward for them, each
// after a plain job of the same shape and depth.
func BenchmarkCliffs(b *testing.B) {
	const rows = 12000
	r := rand.New(rand.NewPCG(1, 2))
	label, linf := randomLabel(r, 8*rows), metric.Norm(math.Inf(1))
	run := func(name string, p Problem, d metric.Distance, depth int) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				lists, err := Search(b.Context(), p, []metric.Distance{d}, depth, Options{})
				if err == nil {
					err = lists[0].Ballots(b.Context(), p, Shared, []int{1, depth / 4, depth / 2, depth}, dataset.Labels{label}, func(Ballot) {})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	plain := func(rows, columns int) *matrix.Dense {
		return scaleColumns(makeRows(r, "gaussian", rows, columns, 1, 0), false)
	}

	census := censusRows(r, rows, 9, 16, 7, 15, 6, 5, 2, 42)
	tables := []*matrix.Dense{plain(rows, census.Cols), scaleColumns(census, false), scaleColumns(census, true)}
	var subset []int32
	for row := int32(0); row < rows; row += 6 {
		subset = append(subset, row)
	}
	for _, d := range []metric.Distance{linf, metric.Norm(40)} {
		for _, job := range []struct {
			name   string
			depth  int
			subset []int32
		}{{"k11", 11, nil}, {"k52", 52, nil}, {"k52-subset", 52, subset}} {
			for i, table := range []string{"plain", "one-hot-minmax", "one-hot-zscore"} {
				run(fmt.Sprintf("%v-%s/%s", d, job.name, table), Problem{Rows: tables[i], Subset: job.subset}, d, job.depth)
			}
		}
	}

	for _, shape := range [][2]int{{8 * rows, 3}, {2 * rows, 20}} {
		p := Problem{Rows: makeRows(r, "gaussian", shape[0], shape[1], 1, 0)}
		apart := Problem{Rows: matrix.New(shape[0], shape[1])}
		for i, v := range p.Rows.Data {
			apart.Rows.Data[i] = v + 10*math.Sin(float64(i/shape[1]%3*(i%shape[1]+1)))
		}
		for i := range shape[0] {
			apart.Groups = append(apart.Groups, int32(i%3))
		}
		run(fmt.Sprintf("groups-%dd/plain", shape[1]), p, metric.Norm(2), 11)
		run(fmt.Sprintf("groups-%dd/apart", shape[1]), apart, metric.Norm(2), 11)
	}

	for _, columns := range []int{3, 4, 8, 50} {
		p := Problem{Rows: matrix.New(rows, columns)}
		for i := range p.Rows.Data {
			p.Rows.Data[i] = r.ExpFloat64()
		}
		run(fmt.Sprintf("shares-%dd/plain", columns), p, metric.Norm(1), 11)
		run(fmt.Sprintf("shares-%dd/minmax", columns), p, metric.MinMax, 11)
	}

	filled := makeRows(r, "gaussian", rows, 20, 1, 0)
	filled.Row(rows / 2)[3] = 9.97e36
	run("fill/plain", Problem{Rows: plain(rows, 20)}, metric.Norm(0.01), 11)
	run("fill/one-cell", Problem{Rows: scaleColumns(filled, false)}, metric.Norm(0.01), 11)
}
