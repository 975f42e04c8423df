package dimension

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/parallel"
)

const (
	gridMargin  = 0.1  // The grid starts this far below each column's minimum.
	sideRatio   = 0.75 // Each box side is this share of the last.
	curvePoints = 50
	// The curve is cut where its largest count occurs this often.
	plateau = 3
)

// FracD is the box-counting dimension of distinct, standardised rows: the
// least-squares slope of ln(occupied boxes) on ln(1/side), over the points of the
// curve between 10% and 90% of its height.
func FracD(ctx context.Context, rows *matrix.Dense) (float64, error) {
	logCounts, err := countBoxes(ctx, rows)
	if err != nil {
		return 0, err
	}
	height := slices.Max(logCounts)
	if floats.Count(func(y float64) bool { return y == height }, logCounts) >= plateau {
		logCounts = logCounts[:slices.Index(logCounts, height)+2]
	}
	var xs, ys []float64
	for point := range curvePoints {
		at := float64(point*(len(logCounts)-1)) / (curvePoints - 1)
		i := min(int(at), len(logCounts)-2)
		y := logCounts[i] + (at-float64(i))*(logCounts[i+1]-logCounts[i])
		if y >= 0.1*height*(1-slack) && y <= 0.9*height*(1+slack) {
			xs, ys = append(xs, -at*math.Log(sideRatio)), append(ys, y)
		}
	}
	if len(xs) < 2 {
		return undefinedf("the largest boxes already part nearly all rows, so the box count has no slope")
	}
	_, slope := stat.LinearRegression(xs, ys, nil, false)
	if slope < slack {
		return undefinedf("the box count does not grow as the boxes shrink")
	}
	return slope, nil
}

// countBoxes returns the logarithm of the number of occupied boxes for each side.
// Once a plateau of sides has given every row its own box, the rest may be left 0.
func countBoxes(ctx context.Context, rows *matrix.Dense) ([]float64, error) {
	origin, spans := rows.Bounds(0, rows.Rows)
	floats.Sub(spans, origin)
	floats.AddConst(-gridMargin, origin)
	first := (floats.Min(spans)+floats.Max(spans))/2 + 2*gridMargin
	logCounts := make([]float64, min(50, int(1+math.Log2(1e10*first))))

	// A box is known by a random linear hash of its coordinates. Two of a million
	// boxes share one with a chance of about 1e-7, and then change a count by 1.
	factors, rng := make([]uint64, rows.Cols), random.New(0, "boxes")
	for j := range factors {
		factors[j] = rng.Uint64() | 1
	}
	var saturated atomic.Uint64 // A bit for each side.
	plateauBefore := func(i int) bool { return bits.OnesCount64(saturated.Load()&(1<<i-1)) >= plateau }
	parallel.Workers(ctx, len(logCounts), func() func(int) {
		seen := make(hashSet, 1<<bits.Len(uint(2*rows.Rows)))
		return func(i int) {
			if plateauBefore(i) || ctx.Err() != nil {
				return
			}
			clear(seen)
			count, perSide := 0, 1/(first*math.Pow(sideRatio, float64(i)))
			for r := range rows.Rows {
				var hash uint64
				for j, x := range rows.Row(r) {
					hash += uint64(int64((x-origin[j])*perSide)+1) * factors[j]
				}
				if seen.add(hash) {
					count++
				}
			}
			logCounts[i] = math.Log(float64(count))
			if count == rows.Rows {
				saturated.Or(1 << i)
			}
		}
	})
	return logCounts, ctx.Err()
}

// A hashSet is an open-addressed set of hashes other than 0. Its length is a power of two.
type hashSet []uint64

// add reports whether the hash is new.
func (s hashSet) add(hash uint64) bool {
	slot, _ := bits.Mul64((hash^hash>>32)*0x9e3779b97f4a7c15, uint64(len(s)))
	for ; s[slot] != 0; slot = (slot + 1) & uint64(len(s)-1) {
		if s[slot] == hash {
			return false
		}
	}
	s[slot] = hash
	return true
}
