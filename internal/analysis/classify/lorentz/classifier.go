package lorentz

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/eval/split"
	"whichnorm/internal/sys/cpu"
)

// A Metric is the sign of the second column's term in a squared distance.
type Metric float64

const (
	Lorentzian Metric = -1 // sqrt|a²Δᵢ² - b²Δⱼ²|
	Euclidean  Metric = 1  // The control.
)

// A Compression is the diagonal (a, b) that multiplies a pair's columns, in tenths.
type Compression struct{ A, B int }

// gridSteps is the greatest a or b.
const gridSteps = 20

// Grid returns the compressions with a and b from 0.1 to 2, by a and then b. Only
// b/a matters, so it keeps the first of each ratio: 255 of the 400.
func Grid() []Compression {
	var repeats [gridSteps + 1][gridSteps + 1]bool
	var grid []Compression
	for a := 1; a <= gridSteps; a++ {
		for b := 1; b <= gridSteps; b++ {
			if !repeats[a][b] {
				grid = append(grid, Compression{a, b})
				for times := 2; times*max(a, b) <= gridSteps; times++ {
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
	Train  split.Rows
	Pairs  []Pair
	Metric Metric
}

// Test returns the curve of each compression on new rows.
func (c Classifier) Test(ctx context.Context, rows split.Rows, compressions []Compression) ([]Curve, error) {
	return c.curves(ctx, cpu.Best, rows, false, compressions)
}

// LeaveOneOut returns the curve of each compression on the training rows, each
// labelled without itself and its group.
func (c Classifier) LeaveOneOut(ctx context.Context, compressions []Compression) ([]Curve, error) {
	return c.curves(ctx, cpu.Best, c.Train, true, compressions)
}

func (c Classifier) curves(ctx context.Context, path cpu.Path, queries split.Rows, leaveOut bool, compressions []Compression) ([]Curve, error) {
	batches, laneOf, lanes := c.batches(compressions)
	curves, counts := make([]Curve, len(compressions)), make([]int, len(compressions)*len(c.Pairs))
	for i := range curves {
		curves[i] = counts[i*len(c.Pairs):][:len(c.Pairs)]
	}
	planes := newPlanes(c.Train, c.Pairs)
	filterAbove := fewRows
	if c.Metric == Euclidean && len(compressions) > laneBlock {
		filterAbove = veryFewRows
	}
	poll, filter := NewPoll(c.Train.Classes), newFilter(path, c.Train, filterAbove)
	// The odd stride spreads a slope's labels over the processor's cache.
	stride := lanes + 8
	labels := make([]uint64, len(c.Pairs)*stride)
	for q, truth := range queries.ClassOf {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if leaveOut {
			filter.setVoters(func(row int) bool { return c.Train.Units[row] != c.Train.Units[q] })
		}
		if filter.voterCount == 0 {
			continue
		}
		for k, pair := range c.Pairs {
			filter.setQuery(planes[k], queries.At(q, pair.I), queries.At(q, pair.J))
			for _, b := range batches {
				label(path, labels[k*stride+b.firstLane:], b.slopes, filter.candidates(b.slopes[0], b.slopes[len(b.slopes)-1]), &filter.masks)
			}
		}
		for i, curve := range curves {
			poll.Count(curve, labels[laneOf[i]:], stride, truth)
		}
	}
	return curves, nil
}

// A batch is neighbouring slopes, which share their candidates for the three nearest rows.
type batch struct {
	slopes    []float64 // Rising, and padded with the last to a multiple of laneBlock.
	firstLane int
}

// batches gives each compression a lane in a batch. Its slope is ±(b/a)².
func (c Classifier) batches(compressions []Compression) (batches []batch, laneOf []int, lanes int) {
	slopes, order := make([]float64, len(compressions)), make([]int, len(compressions))
	for i, compression := range compressions {
		slopes[i] = float64(c.Metric) * float64(compression.B*compression.B) / float64(compression.A*compression.A)
	}
	floats.Argsort(slopes, order)
	// Narrow batches have fewer candidates, but each costs a pass over the rows.
	width := laneBlock
	switch {
	case c.Train.Rows <= fewRows:
		width = len(slopes)
	case len(slopes) < laneBlock: // So few lie far apart.
		width = 1
	case c.Metric == Euclidean: // Its candidates change slowly with the slope.
		width = 4 * laneBlock
	}
	laneOf = make([]int, len(compressions))
	for from := 0; from < len(slopes); from += width {
		to := min(from+width, len(slopes))
		b := batch{slices.Clone(slopes[from:to]), lanes}
		for len(b.slopes)%laneBlock != 0 {
			b.slopes = append(b.slopes, slopes[to-1])
		}
		for i, compression := range order[from:to] {
			laneOf[compression] = lanes + i
		}
		batches, lanes = append(batches, b), lanes+len(b.slopes)
	}
	return batches, laneOf, lanes
}
