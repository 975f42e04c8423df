package exponent

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// spareCells bounds a torus's wrapped copies, beyond four times its own cells.
const spareCells = 1 << 24

// A Torus is the size of a search for K neighbours among N uniform points in D dimensions.
type Torus struct{ N, D, K int }

// logBall returns the logarithm of the volume of the unit ball.
func logBall(d int) float64 {
	logGamma, _ := math.Lgamma(float64(d)/2 + 1)
	return float64(d)/2*math.Log(math.Pi) - logGamma
}

// margin returns the radius of a ball that holds 4K points on average, and so
// hardly ever fewer than K.
func (t Torus) margin() float64 {
	return math.Exp((math.Log(4*float64(t.K)/float64(t.N)) - logBall(t.D)) / float64(t.D))
}

// Cells returns about how many cells the points and their copies have, from
// Steiner's formula for the volume within the margin of a cube.
func (t Torus) Cells() float64 {
	volume, faces, margin := 0.0, 1.0, min(t.margin(), 0.5)
	for j := range t.D + 1 {
		volume += faces * math.Exp(logBall(j))
		faces *= margin * float64(t.D-j) / float64(j+1)
	}
	return volume * float64(t.N*t.D)
}

// Check refuses a torus that TorusDistances is likely to refuse, or to need much memory for.
func (t Torus) Check() error {
	if t.margin() > 0.5 {
		return t.tooSparse()
	}
	if limit := spareCells + 4*t.N*t.D; t.Cells() > float64(limit) {
		return fmt.Errorf("a torus of dimension %d needs over %d cells for the wrapped copies of %d points; use a lower dimension", t.D, limit, t.N)
	}
	return nil
}

func (t Torus) tooSparse() error {
	return fmt.Errorf("with %d points, %d neighbours may reach half way round a torus of dimension %d; use more points or a lower dimension", t.N, t.K, t.D)
}

// TorusDistances returns each point's Euclidean distances to its k nearest other
// points, on the unit cube with opposite faces joined.
//
// Copies of the points are laid round the cube, out to a margin. Every distance
// within the margin is then exact, and one beyond it is an upper bound, so a
// second search with the largest as its margin settles all. Past half a side, two
// copies of one point could both be neighbours, so such a set is refused.
func TorusDistances(ctx context.Context, points *matrix.Dense, k int) (*matrix.Dense, error) {
	torus := Torus{points.Rows, points.Cols, k}
	for margin := torus.margin(); ; {
		margin = min(margin, 0.5)
		known := withGhosts(points, margin, int(1.02*torus.Cells()))
		problem := knn.Problem{Rows: known, Queries: points}
		lists, err := knn.Search(ctx, problem, []metric.Distance{metric.Norm(2)}, k+1, knn.Options{})
		if err != nil {
			return nil, err
		}
		distances, err := lists[0].Distances(ctx, problem, k+1)
		if err != nil {
			return nil, err
		}
		farthest := floats.Max(distances.Data)
		if farthest < margin {
			return matrix.SelectColumns(distances, indices.Below[int](k + 1)[1:]), nil // The nearest row is the point itself.
		}
		if margin == 0.5 {
			return nil, torus.tooSparse()
		}
		margin = farthest * (1 + metric.TieTolerance)
	}
}

// withGhosts returns the points with their copies that lie within a margin of the
// cube, which have about so many cells.
func withGhosts(points *matrix.Dense, margin float64, cells int) *matrix.Dense {
	all := &matrix.Dense{Cols: points.Cols, Data: make([]float64, 0, cells)}
	ghost := make([]float64, points.Cols)
	// add appends the ghost, and every further copy that is shifted from a column on.
	var add func(from int, room float64)
	add = func(from int, room float64) {
		all.Data, all.Rows = append(all.Data, ghost...), all.Rows+1
		for j := from; j < len(ghost); j++ {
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
		add(0, margin*margin)
	}
	return all
}
