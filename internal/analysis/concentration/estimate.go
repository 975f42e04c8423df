package concentration

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/parallel"
)

// A pass is what the threads of one estimate share.
type pass struct {
	rows       *matrix.Dense
	scaled     *matrix.Dense
	norms      []*norm
	dimensions []int
}

// estimate returns a summary for each distance and dimension, or nil for a
// distance that the kernels cannot estimate on these rows.
func estimate(ctx context.Context, rows *matrix.Dense, distances []metric.Distance, dimensions []int, o Options) ([][]summary, error) {
	estimates := make([][]summary, len(distances))
	scaled, logScale := rescale(rows, dimensions[0])
	if scaled == nil {
		return estimates, nil
	}
	p := &pass{rows: rows, scaled: scaled, dimensions: dimensions}
	// A small power makes much of a gap that is too small for the kernels.
	tiny := sync.OnceValue(func() bool { return hasGapBelow(ctx, rows, math.Ldexp(1, term.LeastGapLog-logScale)) })
	summaries := make([]summary, len(distances)*len(dimensions))
	for i, distance := range distances {
		if n := newNorm(distance); n != nil && (n.degree >= 1 || !tiny()) {
			estimates[i] = summaries[len(p.norms)*len(dimensions):][:len(dimensions)]
			p.norms = append(p.norms, n)
		}
	}
	if len(p.norms) == 0 {
		return estimates, nil
	}

	blocks := (rows.Rows + lanes - 1) / lanes
	parts := make([][]moments, blocks)
	var workers []*worker
	var starting sync.Mutex
	var done atomic.Int64
	parallel.Workers(ctx, blocks, func() func(int) {
		w := newWorker(p, *o.path)
		starting.Lock()
		defer starting.Unlock()
		workers = append(workers, w)
		return func(i int) {
			block := blocks - 1 - i // The longest first, so that the threads end together.
			parts[block] = w.visitBlock(ctx, block*lanes)
			if o.Progress != nil {
				o.Progress(done.Add(int64(block+1)), int64(blocks*(blocks+1)/2))
			}
		}
	})
	for _, part := range parts {
		for i, m := range part {
			summaries[i].moments = summaries[i].plus(m)
		}
	}
	for _, w := range workers {
		for i := range w.tallies {
			summaries[i].join(w.tallies[i].extremes)
		}
	}
	return estimates, ctx.Err()
}

// rescale scales the rows by 2^logScale, which rounds nothing, and pads them to
// whole blocks. It returns nil where no one scale suits the first columns and all.
func rescale(rows *matrix.Dense, first int) (scaled *matrix.Dense, logScale int) {
	least, spans := rows.Bounds(0, rows.Rows)
	floats.Sub(spans, least)
	widest := slices.Max(spans)
	if !(widest > 0x1p-900 && widest < 0x1p900) || slices.Max(spans[:first]) < widest/4 {
		return nil, 0
	}
	_, exponent := math.Frexp(widest)
	logScale = term.WidestGapLog - exponent
	scale := math.Ldexp(1, logScale)
	scaled = matrix.New((rows.Rows+lanes-1)/lanes*lanes, rows.Cols)
	for i := range rows.Rows {
		out := scaled.Row(i)
		for j, x := range rows.Row(i) {
			if spans[j] > 0 { // A constant could overflow.
				out[j] = x * scale
			}
		}
	}
	return scaled, logScale
}

// hasGapBelow reports whether two cells of a column differ, but by less than bound.
func hasGapBelow(ctx context.Context, rows *matrix.Dense, bound float64) bool {
	var found atomic.Bool
	parallel.For(ctx, rows.Cols, func(j int) {
		column := rows.Column(j)
		slices.Sort(column)
		for i, x := range column[1:] {
			if x > column[i] && x-column[i] < bound {
				found.Store(true)
			}
		}
	})
	return found.Load()
}
