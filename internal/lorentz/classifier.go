package lorentz

import (
	"context"
	"slices"

	"whichnorm/internal/cpupath"
	"whichnorm/internal/holdout"
)

// A Metric is the sign of the second column's term in a squared distance.
type Metric float64

// The metrics.
const (
	Lorentzian Metric = -1 // sqrt|a²Δᵢ² - b²Δⱼ²|
	Euclidean  Metric = 1  // The control.
)

// A Compression is the diagonal (a, b) that multiplies a pair's columns, in tenths.
type Compression struct{ A, B int }

// Grid returns the compressions with a and b from 0.1 to 2, by a and then b. Only
// b/a matters, so it keeps the first of each ratio: 255 of the 400.
func Grid() []Compression {
	const steps = 20
	var repeats [steps + 1][steps + 1]bool
	var grid []Compression
	for a := 1; a <= steps; a++ {
		for b := 1; b <= steps; b++ {
			if !repeats[a][b] {
				grid = append(grid, Compression{a, b})
				for times := 2; times*max(a, b) <= steps; times++ {
					repeats[times*a][times*b] = true
				}
			}
		}
	}
	return grid
}

// Best returns the curve and the number of pairs that get most right. Of several
// it takes the larger number of pairs, and then the earlier curve.
func Best(curves []Curve) (index, k int) {
	k = curves[0].BestK()
	for i, curve := range curves {
		rival := curve.BestK()
		if gain := curve[rival-1] - curves[index][k-1]; gain > 0 || gain == 0 && rival > k {
			index, k = i, rival
		}
	}
	return index, k
}

// A Classifier is the training rows, seen through some pairs of columns.
type Classifier struct {
	Train  holdout.Rows
	Pairs  []Pair
	Metric Metric
}

// Test returns the curve of each compression on new rows.
func (c Classifier) Test(ctx context.Context, rows holdout.Rows, compressions []Compression) ([]Curve, error) {
	return c.curves(ctx, cpupath.Best, rows, false, compressions)
}

// LeaveOneOut returns the curve of each compression on the training rows, each
// labelled without itself and its group.
func (c Classifier) LeaveOneOut(ctx context.Context, compressions []Compression) ([]Curve, error) {
	return c.curves(ctx, cpupath.Best, c.Train, true, compressions)
}

func (c Classifier) curves(ctx context.Context, path cpupath.Path, queries holdout.Rows, leaveOut bool, compressions []Compression) ([]Curve, error) {
	slopes := make([]float64, (len(compressions)+laneBlock-1)/laneBlock*laneBlock)
	for i := range slopes {
		compression := compressions[min(i, len(compressions)-1)]
		slopes[i] = float64(c.Metric) * float64(compression.B*compression.B) / float64(compression.A*compression.A)
	}
	least, greatest := slices.Min(slopes), slices.Max(slopes)
	curves, counts := make([]Curve, len(compressions)), make([]int, len(compressions)*len(c.Pairs))
	for i := range curves {
		curves[i] = counts[i*len(c.Pairs):][:len(c.Pairs)]
	}
	columns := make([][2][]float64, len(c.Pairs))
	for k, pair := range c.Pairs {
		columns[k] = [2][]float64{c.Train.Column(pair.I), c.Train.Column(pair.J)}
	}
	masks, classBits := newMasks(c.Train.Rows, c.Train.Classes)
	poll, gaps := NewPoll(c.Train.Classes), make([]gap, c.Train.Rows)
	// The odd stride spreads a slope's labels over the processor's cache.
	stride := len(slopes) + 8
	labels := make([]uint64, len(c.Pairs)*stride)
	voters := make([]uint64, 0, c.Train.Rows)
	for q, truth := range queries.ClassOf {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		voters = voters[:0]
		for row, class := range c.Train.ClassOf {
			if !leaveOut || c.Train.Units[row] != c.Train.Units[q] {
				voters = append(voters, uint64(row)<<classBits|uint64(class))
			}
		}
		if len(voters) == 0 {
			continue
		}
		for k, pair := range c.Pairs {
			near := measure(gaps, voters, classBits, columns[k], queries.At(q, pair.I), queries.At(q, pair.J))
			if c.Metric == Euclidean {
				near = dropDistant(near, least, greatest)
			}
			label(path, labels[k*stride:], slopes, near, &masks)
		}
		for i, curve := range curves {
			poll.Count(curve, labels[i:], stride, truth)
		}
	}
	return curves, nil
}

// measure returns the gaps from the point (x, y) to the tagged rows, reusing gaps.
func measure(gaps []gap, tags []uint64, classBits int, columns [2][]float64, x, y float64) []gap {
	gaps = gaps[:len(tags)]
	xs, ys := columns[0], columns[1][:len(columns[0])]
	for i, tag := range tags {
		row := tag >> (classBits & 63)
		dx, dy := xs[row]-x, ys[row]-y
		gaps[i] = gap{dx * dx * resolution, dy * dy * resolution, tag}
	}
	return gaps
}
