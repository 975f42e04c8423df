package sieve

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
)

func TestEveryPathKeepsTheSameRowsAndAllWithinTheLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		columns, p := 1+r.IntN(rapid.SampledFrom([]int{20, 700}).Draw(t, "most columns")), float64(1+r.IntN(2))
		draw := func(rows int) *matrix.Dense {
			m := matrix.New(rows, columns)
			for i := range rows {
				size := []float64{1, 1, 1, 1e6}[r.IntN(4)] // Rows at the corners of the grid give the greatest sums.
				for j := range columns {
					m.Row(i)[j] = size * r.NormFloat64()
				}
			}
			return m
		}
		rows, queries := draw(1+r.IntN(40)), draw(1+r.IntN(Lanes))
		radii := make([]float64, queries.Rows)
		for lane := range radii {
			radii[lane] = floats.Distance(queries.Row(lane), rows.Row(r.IntN(rows.Rows)), p)
		}
		sample := matrix.FromRows([][]float64{slices.Repeat([]float64{-2}, columns), slices.Repeat([]float64{2}, columns)})
		var want []Candidate
		for _, path := range cpu.Available() {
			s := NewGrid(path, sample, p == 2).NewSifter(rows.Rows)
			var panel Panel
			s.Round(&panel, rows, 0, rows.Rows)
			limits := Sums(slices.Repeat([]int32{Closed}, Lanes))
			for lane, radius := range radii {
				gauge := s.Gauge(p, p == 2)
				limits[lane] = gauge.Limit(radius)
			}
			got := s.Sift(&panel, 0, rows.Rows, s.NewBlock(queries, indices.Below[int32](queries.Rows)), &limits)
			if path == cpu.Portable {
				want = got
			} else if !slices.Equal(got, want) {
				t.Fatalf("%v keeps %v, and its twin %v", path, got, want)
			}
		}
		within := make([]uint32, rows.Rows)
		for _, c := range want {
			within[c.Row] = c.Within
		}
		for row, bits := range within {
			for lane, radius := range radii {
				if floats.Distance(queries.Row(lane), rows.Row(row), p) <= radius && bits>>lane&1 == 0 {
					t.Fatalf("row %d was dropped for query %d", row, lane)
				}
			}
		}
	})
}

func TestALatticeFindsEveryRowWithinALimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows, p := matrix.New(2+r.IntN(600), 1+r.IntN(FewColumns)), float64(1+r.IntN(2))
		for i := range rows.Data {
			rows.Data[i] = math.Round(100 * r.NormFloat64() / r.NormFloat64())
		}
		s := NewGrid(cpu.Best, rows, true).NewSifter(0)
		lattice, gauge, cut := s.NewLattice(0, p == 2), s.Gauge(p, p == 2), 1+r.IntN(rows.Rows-1)
		var panel Panel
		for _, part := range [][2]int{{cut, rows.Rows}, {0, cut}} {
			s.Round(&panel, rows, part[0], part[1])
			lattice.Add(&panel, part[0])
		}
		lattice.Sort()
		block, radius := s.NewBlock(rows, []int32{0}), floats.Distance(rows.Row(0), rows.Row(r.IntN(rows.Rows)), p)
		if got := len(lattice.Around(block, 0, 50)); got < min(50, rows.Rows) {
			t.Fatalf("only %d of %d rows are around the query", got, rows.Rows)
		}
		found := lattice.Within(block, 0, gauge.Limit(radius))
		for row := range rows.Rows {
			if floats.Distance(rows.Row(0), rows.Row(row), p) <= radius && !slices.ContainsFunc(found, func(s Sifted) bool { return int(s.Row()) == row }) {
				t.Fatalf("row %d is not found", row)
			}
		}
	})
}

func TestRowsATenthBeyondTheLimitAreDropped(t *testing.T) {
	r, rows := rand.New(rand.NewPCG(1, 2)), matrix.New(200, 300)
	for i := range rows.Data {
		rows.Data[i] = r.NormFloat64()
	}
	for _, p := range []float64{1, 2} {
		s, nearest := NewGrid(cpu.Best, rows, p == 2).NewSifter(rows.Rows), math.Inf(1)
		for row := 1; row < rows.Rows; row++ {
			nearest = min(nearest, floats.Distance(rows.Row(0), rows.Row(row), p))
		}
		var panel Panel
		s.Round(&panel, rows, 0, rows.Rows)
		limits := Sums(slices.Repeat([]int32{Closed}, Lanes))
		gauge := s.Gauge(p, p == 2)
		limits[0] = gauge.Limit(nearest / 1.1)
		if kept := s.Sift(&panel, 0, rows.Rows, s.NewBlock(rows, []int32{0}), &limits); len(kept) != 1 || kept[0].Row != 0 {
			t.Errorf("p = %v: %d rows are kept, want only the query itself", p, len(kept))
		}
	}
}
