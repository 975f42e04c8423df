package exponent

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/knn"
	"whichnorm/internal/lp"
	"whichnorm/internal/matrix"
)

// maxGhostCells bounds the memory of a torus's points and their copies.
const maxGhostCells = 1 << 25

// TorusDistances returns each point's Euclidean distances to its k nearest other
// points, on the unit cube with opposite faces joined.
//
// Copies of the points are laid round the cube, out to a margin. Every distance
// within the margin is then exact, and one beyond it is an upper bound, so a
// second search with the largest as its margin settles all. Past half a side, two
// copies of one point could both be neighbours, so such a set is refused.
func TorusDistances(ctx context.Context, points *matrix.Dense, k int) (*matrix.Dense, error) {
	// A ball of this radius holds 4k points on average, and hardly ever fewer than k.
	d := float64(points.Cols)
	logGamma, _ := math.Lgamma(d/2 + 1)
	margin := math.Exp((math.Log(4*float64(k)/float64(points.Rows))+logGamma)/d) / math.Sqrt(math.Pi)
	for {
		margin = min(margin, 0.5)
		known := withGhosts(points, margin)
		if known == nil {
			return nil, fmt.Errorf("a torus of dimension %d needs more than %d cells for its wrapped copies; use a lower dimension", points.Cols, maxGhostCells)
		}
		problem := knn.Problem{Rows: known, Queries: points}
		lists, err := knn.Search(ctx, problem, []lp.Distance{lp.Norm(2)}, k+1, knn.Options{})
		if err != nil {
			return nil, err
		}
		distances, err := lists[0].Distances(problem, k+1)
		if err != nil {
			return nil, err
		}
		farthest := floats.Max(distances.Data)
		if farthest < margin {
			others := make([]int, k) // The nearest row is the point itself.
			for j := range others {
				others[j] = j + 1
			}
			return matrix.SelectColumns(distances, others), nil
		}
		if margin == 0.5 {
			return nil, fmt.Errorf("with %d points, %d neighbours reach half way round a torus of dimension %d; use more points or a lower dimension", points.Rows, k, points.Cols)
		}
		margin = farthest * (1 + lp.TieTolerance)
	}
}

// withGhosts returns the points with their copies that lie within a margin of the
// cube, or nil if these are too many.
func withGhosts(points *matrix.Dense, margin float64) *matrix.Dense {
	all := &matrix.Dense{Cols: points.Cols}
	ghost := make([]float64, points.Cols)
	// add appends the ghost, and every further copy that is shifted from a column on.
	var add func(from int, room float64)
	add = func(from int, room float64) {
		all.Data, all.Rows = append(all.Data, ghost...), all.Rows+1
		for j := from; j < len(ghost) && len(all.Data) <= maxGhostCells; j++ {
			x := ghost[j]
			if outside := min(x, 1-x); outside*outside <= room {
				ghost[j] = x + math.Copysign(1, 0.5-x)
				add(j+1, room-float64(outside*outside))
				ghost[j] = x
			}
		}
	}
	for i := range points.Rows {
		copy(ghost, points.Row(i))
		if add(0, margin*margin); len(all.Data) > maxGhostCells {
			return nil
		}
	}
	return all
}
