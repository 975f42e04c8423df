package knn

import (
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

func TestBoxesHoldExactlyTheRowsWithinTheirRadius(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, r := drawProblem(t)
		s := newIndex(context.Background(), p, cpu.Best).newEstimator(metric.Norm(math.Inf(1)))
		scanner := s.newBinScanner(newBinIndex(context.Background(), s.known), nil)
		for slot, query := range blockOf(s.queries.rows, 0) {
			if query < 0 {
				break
			}
			gapTo := func(row int32) (gap float64) {
				for j, cell := range p.queries().Row(int(query)) {
					gap = max(gap, math.Abs(cell-p.Rows.At(int(row), j)))
				}
				return gap
			}
			scanner.slot = slot
			radius := gapTo(int32(r.IntN(p.Rows.Rows)))
			for _, radius := range []float64{radius, math.Nextafter(radius, 0)} {
				box := scanner.box(radius)
				for bit, row := range scanner.bins.rows {
					want := gapTo(row) <= radius && (p.Queries != nil || p.groupOf(row) != p.groupOf(query))
					if got := box[bit/wordRows]>>(bit%wordRows)&1 == 1; got != want {
						t.Fatalf("row %d within %v of query %d: got %v", row, radius, query, got)
					}
				}
			}
		}
	})
}

func TestGapCountsCountTheSides(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 8, 32, 128, 304} {
		var below []uint64
		var sides []side
		for cut := range n {
			below, sides = append(below, r.Uint64()), append(sides, side{cut, -r.Uint64N(2)})
		}
		var counts gapCounts
		counts.set(below, sides)
		for bit := range wordRows {
			want := 0
			for _, s := range sides {
				want += int(s.of(below) >> bit & 1)
			}
			for count := range 65 {
				if got := counts.equal(count)>>bit&1 == 1; got != (count == min(want, 64)) {
					t.Fatalf("a row on %d of %d sides is at level %d: %v", want, n, count, got)
				}
			}
		}
	}
}

func TestOneHotTablesMatchBruteForceAtHighP(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows, zscores := 110+r.IntN(40), r.IntN(3) == 0
		p := Problem{Rows: scaleColumns(censusRows(r, rows, 2+r.IntN(9), 2+r.IntN(9), 5, 3), zscores)}
		for range r.IntN(2) * 60 {
			copy(p.Rows.Row(r.IntN(rows)), p.Rows.Row(r.IntN(rows)))
		}
		if r.IntN(3) == 0 {
			for range rows {
				p.Groups = append(p.Groups, int32(r.IntN(5)))
			}
		}
		d := metric.Norm([]float64{math.Inf(1), math.Inf(1), 17, 40, 1000}[r.IntN(5)])
		path, depth := cpu.Available()[r.IntN(len(cpu.Available()))], []int{3, 11, 52}[r.IntN(3)]
		search := func(p Problem) *Lists {
			lists, err := Search(context.Background(), p, []metric.Distance{d}, depth, Options{path: &path})
			if err != nil {
				t.Fatal(err)
			}
			return lists[0]
		}
		all, label := search(p), randomLabel(r, rows)
		checkLists(t, p, all, label)

		part := p
		part.Subset = indices.Below[int32](rows)[rows/3:]
		lists, o := search(part), newOracle(p, d)
		err := lists.Ballots(context.Background(), part, Shared, []int{depth}, dataset.Labels{label}, func(b Ballot) {
			row := part.RowOf(b.Query)
			want, _ := o.sharedVotes(o.ranked(row, false), depth, label.ClassOf)
			for _, vote := range b.Votes {
				want[vote.Class] -= vote.Weight
			}
			if slices.Max(want[:]) > 1e-9 || slices.Min(want[:]) < -1e-9 || !slices.Equal(lists.head(b.Query, depth), all.head(row, depth)) {
				t.Errorf("row %d of the subset has other neighbours or votes", row)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestAHugeNumberBeyondACrowdedEdgeDoesNotSpoilItsMean(t *testing.T) {
	const rows = 200
	p := Problem{Rows: matrix.New(rows, rows)}
	label := dataset.Label{Classes: make([]string, 1), ClassOf: make([]int32, rows), Values: slices.Repeat([]float64{3}, rows)}
	for i := range rows {
		p.Rows.Row(i)[i] = 1
	}
	p.Rows.Row(0)[0], label.Values[0] = 5, 1e30
	lists, err := Search(t.Context(), p, []metric.Distance{metric.Norm(math.Inf(1))}, 2, Options{})
	if err == nil {
		err = lists[0].Ballots(t.Context(), p, Shared, []int{2}, dataset.Labels{label}, func(b Ballot) {
			if mean := b.Votes[0].Weight / b.Total; math.Abs(mean-3) > 1e-12 {
				t.Errorf("row %d's neighbours have the mean %v, want 3", b.Query, mean)
			}
		})
	}
	if err != nil {
		t.Fatal(err)
	}
}
