package mds

import (
	"cmp"
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// A pair names two objects. Its small fields suffice, since MaxRows < 2^16.
type pair struct{ i, j uint16 }

// A ranking lists the pairs by rising dissimilarity. Equal ones form a level.
type ranking struct {
	pairs  []pair
	levels []int32 // Where each level starts in pairs, and then len(pairs).
}

func newRanking(s *Pairs) ranking {
	type entry struct {
		bits uint64 // Those of a number from 0 sort as it does, and sooner.
		pair
	}
	entries := make([]entry, 0, s.N*(s.N-1)/2)
	for i := range s.N {
		for j, value := range s.Row(i) {
			entries = append(entries, entry{math.Float64bits(value), pair{uint16(i), uint16(j)}})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.bits, b.bits) })
	r, edge := ranking{pairs: make([]pair, len(entries))}, -1.0
	for at, e := range entries {
		r.pairs[at] = e.pair
		if value := math.Float64frombits(e.bits); value > edge {
			r.levels, edge = append(r.levels, int32(at)), value*(1+metric.TieTolerance)
		}
	}
	r.levels = append(r.levels, int32(len(entries)))
	return r
}

// A pool is a run of ranked pairs that share one fitted value, the mean distance.
type pool struct{ sum, count float64 }

// pushPool appends a pool, merging backwards until the means rise.
func pushPool(pools []pool, p pool) []pool {
	for len(pools) > 0 {
		last := pools[len(pools)-1]
		if last.sum*p.count < p.sum*last.count {
			break
		}
		p, pools = pool{p.sum + last.sum, p.count + last.count}, pools[:len(pools)-1]
	}
	return append(pools, p)
}

// regress returns the isotonic regression of the points' distances on the
// ranking. Adjacent violators may be pooled in any order, so parts go first.
func (r ranking) regress(ctx context.Context, points *matrix.Dense) []pool {
	const partLevels = 1 << 13
	levels := len(r.levels) - 1
	parts := make([][]pool, (levels+partLevels-1)/partLevels)
	parallel.Ranges(ctx, levels, partLevels, func(from, to int) {
		pools := make([]pool, 0, 64)
		for level := from; level < to; level++ {
			pairs, sum := r.pairs[r.levels[level]:r.levels[level+1]], 0.0
			for _, p := range pairs {
				sum += between(points, int(p.i), int(p.j))
			}
			pools = pushPool(pools, pool{sum, float64(len(pairs))})
		}
		parts[from/partLevels] = pools
	})
	var pools []pool
	for _, part := range parts {
		for _, p := range part {
			pools = pushPool(pools, p)
		}
	}
	return pools
}

func between(points *matrix.Dense, i, j int) float64 {
	squares, dims := 0.0, points.Cols
	for k := range dims {
		gap := points.Data[i*dims+k] - points.Data[j*dims+k]
		squares += float64(gap * gap)
	}
	return math.Sqrt(squares)
}

// smacofOrdinal is Smacof on disparities: before each step, the isotonic
// regression of d on s, rescaled to the sum of squares of s.
func smacofOrdinal(ctx context.Context, s *Pairs, points *matrix.Dense, steps int) (*matrix.Dense, error) {
	r, g, disparities := newRanking(s), newGuttman(cpu.Best, points), NewPairs(s.N)
	squares := 0.0
	for _, cell := range s.cells {
		squares += float64(cell * cell)
	}
	for range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		pools := r.regress(ctx, points)
		starts, fitted := make([]int, len(pools)+1), 0.0
		for at, p := range pools {
			starts[at+1] = starts[at] + int(p.count)
			fitted += p.sum * p.sum / p.count
		}
		stretch := math.Sqrt(squares / fitted)
		parallel.Ranges(ctx, len(pools), 1+len(pools)*pairsPerBand/len(r.pairs), func(from, to int) {
			for at := from; at < to; at++ {
				value := stretch * pools[at].sum / pools[at].count
				for _, p := range r.pairs[starts[at]:starts[at+1]] {
					disparities.cells[rowStart(int(p.i))+int(p.j)] = value
				}
			}
		})
		g.step(ctx, disparities)
		points = g.points()
	}
	return points, nil
}
