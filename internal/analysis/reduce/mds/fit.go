package mds

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// Fit says how well the distances d of a map agree with the dissimilarities s.
type Fit struct {
	Rows              int     // The objects that were measured.
	MeanSquare        float64 // Of s - d.
	Stress1           float64 // Kruskal's: the root of Σ(d - d̂)² / Σd², with d̂ the isotonic regression of d on s.
	Spearman, Kendall float64 // ρ and τ-b; NaN if all s or all d are equal.
}

// MeanSquare returns the mean of (s - d)² over the pairs.
func MeanSquare(ctx context.Context, s *Pairs, points *matrix.Dense) float64 {
	sums := make([]float64, s.N)
	parallel.Ranges(ctx, s.N, 256, func(from, to int) {
		for i := from; i < to; i++ {
			sum := 0.0
			for j, cell := range s.Row(i) {
				miss := cell - between(points, i, j)
				sum += float64(miss * miss)
			}
			sums[i] = sum
		}
	})
	total := 0.0
	for _, sum := range sums {
		total += sum
	}
	return total / float64(s.N*(s.N-1)/2)
}

// fitRows bounds the objects whose pairs are ranked for a Fit. Sorting all pairs
// of a large map would take longer than drawing it.
const fitRows = 1000

// spreadSample returns up to fitRows objects in rising order, evenly spaced along
// the first axis so that the choice ignores the order of the rows.
func spreadSample(points *matrix.Dense) []int {
	order := indices.Below[int](points.Rows)
	if points.Rows <= fitRows {
		return order
	}
	slices.SortFunc(order, func(i, j int) int { return slices.Compare(points.Row(i), points.Row(j)) })
	sample := make([]int, fitRows)
	for i := range sample {
		sample[i] = order[(2*i+1)*points.Rows/(2*fitRows)]
	}
	slices.Sort(sample)
	return sample
}

func measure(ctx context.Context, s *Pairs, points *matrix.Dense) Fit {
	d := NewPairs(s.N)
	for i := range s.N {
		for j := range i {
			d.Row(i)[j] = between(points, i, j)
		}
	}
	var rankings [2]ranking
	parallel.For(ctx, 2, func(i int) { rankings[i] = newRanking([]*Pairs{s, d}[i]) })
	byS, byD := rankings[0], rankings[1]

	misses, squares, rest := 0.0, 0.0, byS.pairs
	for _, p := range byS.regress(ctx, points) {
		for _, each := range rest[:int(p.count)] {
			distance := d.Row(int(each.i))[each.j]
			miss := distance - p.sum/p.count
			misses, squares = misses+float64(miss*miss), squares+float64(distance*distance)
		}
		rest = rest[int(p.count):]
	}
	fit := Fit{Rows: s.N, MeanSquare: MeanSquare(ctx, s, points), Stress1: math.Sqrt(misses / squares)}
	fit.Spearman, fit.Kendall = correlate(byS, byD, s.N)
	return fit
}

// correlate returns Spearman's ρ and Kendall's τ-b of two rankings of n objects' pairs.
func correlate(a, b ranking, n int) (spearman, kendall float64) {
	levelInB := make([]int32, n*n)
	for level := range len(b.levels) - 1 {
		for _, p := range b.pairs[b.levels[level]:b.levels[level+1]] {
			levelInB[int(p.i)*n+int(p.j)] = int32(level)
		}
	}
	// seen is a Fenwick tree that counts the pairs of a's lower levels by their level in b.
	seen, seenAt := make([]int32, len(b.levels)), make([]int32, len(b.levels))
	var products, concordance float64
	for level := range len(a.levels) - 1 {
		pairs := a.pairs[a.levels[level]:a.levels[level+1]]
		for _, p := range pairs {
			other, lower := int(levelInB[int(p.i)*n+int(p.j)]), int32(0)
			for at := other; at > 0; at &= at - 1 {
				lower += seen[at]
			}
			higher := a.levels[level] - lower - seenAt[other]
			concordance += float64(lower - higher)
			products += a.centredRank(level) * b.centredRank(other)
		}
		for _, p := range pairs {
			other := int(levelInB[int(p.i)*n+int(p.j)])
			seenAt[other]++
			for at := other + 1; at < len(seen); at += at & -at {
				seen[at]++
			}
		}
	}
	squaresA, untiedA := a.spread()
	squaresB, untiedB := b.spread()
	return products / math.Sqrt(squaresA*squaresB), concordance / math.Sqrt(untiedA*untiedB)
}

func (r ranking) centredRank(level int) float64 {
	return float64(int(r.levels[level])+int(r.levels[level+1])-len(r.pairs)) / 2
}

// spread returns the sum of the squared centred ranks, and the number of ways to
// take two pairs from different levels.
func (r ranking) spread() (squares, untied float64) {
	for level := range len(r.levels) - 1 {
		count, rank := float64(r.levels[level+1]-r.levels[level]), r.centredRank(level)
		squares += float64(count * rank * rank)
		untied += count * float64(r.levels[level])
	}
	return squares, untied
}
