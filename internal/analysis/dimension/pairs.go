package dimension

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// Positive dot products fall in bins of equal width. The last one also holds 1.
const (
	bins    = 50
	lastBin = bins - 1
)

func lowerEdge(bin int) float64 { return float64(bin) / bins * (1 - slack) }

// countedBin is the first bin whose pairs count, given the highest bin in use.
func countedBin(top int) int { return (9*top + 5) / 10 }

// countClosePairs takes rows of length 1. It returns the highest bin that the dot
// product of two of them falls in, and the number of pairs from its countedBin up.
//
// One pass finds both. Blocks are counted by the highest bin known so far, and
// again at the end if it has risen and they had any pairs. That is rare: in few
// dimensions the last bin is met at once, and in many most blocks have no pair.
func countClosePairs(ctx context.Context, points *matrix.Dense) (top int, pairs int64, err error) {
	s := newSphere(ctx, points)
	type tally struct {
		other, top int
		pairs      int64
	}
	var highest, settled atomic.Int64
	provisional := make([][]tally, len(s.boxes))
	parallel.For(ctx, len(s.boxes), func(block int) {
		for other := block; other < len(s.boxes) && ctx.Err() == nil; other++ {
			known := int(highest.Load())
			count := s.count(block, other, max(1, countedBin(known)))
			if known == lastBin {
				settled.Add(count)
			} else if count > 0 {
				provisional[block] = append(provisional[block], tally{other, known, count})
				for ; known < lastBin && s.count(block, other, known+1) > 0; known = int(highest.Load()) {
					highest.CompareAndSwap(int64(known), int64(known+1))
				}
			}
		}
	})
	top = int(highest.Load())
	parallel.For(ctx, len(s.boxes), func(block int) {
		for _, t := range provisional[block] {
			if countedBin(t.top) != countedBin(top) && ctx.Err() == nil {
				t.pairs = s.count(block, t.other, countedBin(top))
			}
			settled.Add(t.pairs)
		}
	})
	return top, settled.Load(), ctx.Err()
}

// A sphere holds unit rows in blocks of near ones. In few dimensions, the boxes
// around two blocks mostly show that all of their pairs count, or none.
type sphere struct {
	dots  *linalg.Dots
	boxes []box
}

type box struct {
	rows      int64
	low, high []float64
}

func newSphere(ctx context.Context, points *matrix.Dense) *sphere {
	keys, rows := make([]uint64, points.Rows), make([]int32, points.Rows)
	for i := range keys {
		keys[i] = uint64(i)
	}
	gatherNear(ctx, points, keys, 0)
	for i, key := range keys {
		rows[i] = int32(key)
	}
	points = matrix.SelectRows(points, rows)
	s := &sphere{linalg.NewDots(ctx, linalg.Of(points)), make([]box, blocksFor(points.Rows))}
	parallel.Ranges(ctx, points.Rows, linalg.DotBlock, func(from, to int) {
		low, high := points.Bounds(from, to)
		s.boxes[from/linalg.DotBlock] = box{int64(to - from), low, high}
	})
	return s
}

func blocksFor(rows int) int { return (rows + linalg.DotBlock - 1) / linalg.DotBlock }

// gatherNear halves the blocks by each column in turn; whitening has made all of
// them equally wide. A key holds a row's number below its cell in that column.
func gatherNear(ctx context.Context, points *matrix.Dense, keys []uint64, column int) {
	if len(keys) <= linalg.DotBlock {
		return
	}
	for i, key := range keys {
		row := key & math.MaxUint32
		keys[i] = uint64((points.At(int(row), column)+2)*(1<<30))<<32 | row
	}
	slices.Sort(keys)
	middle := blocksFor(len(keys)) / 2 * linalg.DotBlock
	halves := [...][]uint64{keys[:middle], keys[middle:]}
	parallel.For(ctx, 2, func(half int) { gatherNear(ctx, points, halves[half], (column+1)%points.Cols) })
}

// count returns the number of pairs between two blocks, or within one, from a bin up.
func (s *sphere) count(block, other, bin int) int64 {
	a, b := s.boxes[block], s.boxes[other]
	var nearest, farthest float64 // Squared distances, which are 2 - 2 dot.
	for j := range a.low {
		below, above := a.low[j]-b.high[j], b.low[j]-a.high[j]
		gap, reach := max(0, below, above), min(below, above)
		nearest += gap * gap
		farthest += reach * reach
	}
	var ordered int64
	switch limit := 2 - 2*lowerEdge(bin); {
	case nearest > limit+slack:
		return 0
	case farthest < limit-slack:
		ordered = a.rows * b.rows
	default:
		ordered = s.dots.Count(block, other, lowerEdge(bin))
	}
	if block == other {
		return (ordered - a.rows) / 2
	}
	return ordered
}
