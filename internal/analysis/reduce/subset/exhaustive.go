package subset

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// The limits of an exhaustive search: its arithmetic, and the side of its matrix of correlations.
const (
	maxExhaustiveWork    = 5e10
	maxExhaustiveColumns = 15_000
)

func binomial(n, k int) float64 {
	if k > n {
		return 0
	}
	return math.Exp(combin.LogGeneralizedBinomial(float64(n), float64(k)))
}

// checkExhaustive counts, at each depth, the partial subsets and the later columns that each
// updates, at a given cost for one update.
func checkExhaustive(columns, count, update int) error {
	work, spare := 0.0, columns-count
	for depth := 1; depth < count && work <= maxExhaustiveWork; depth++ {
		updates := binomial(spare+depth, depth)*float64(count-depth+8) + binomial(spare+depth, depth+1)
		work += updates * float64(update+depth/2)
	}
	if work <= maxExhaustiveWork && (count == 1 || columns <= maxExhaustiveColumns) {
		return nil
	}
	return fmt.Errorf("exhaustive selection cannot finish: there are about 10^%.0f ways to choose %d of %d columns; use the method forward or backward, or fewer dimensions",
		combin.LogGeneralizedBinomial(float64(columns), float64(count))/math.Ln10, count, columns)
}

// Exhaustive tries every subset of count columns. It refuses a search that would
// take more than about a minute.
func Exhaustive(ctx context.Context, x, targets *matrix.Dense, count int) (*Selection, error) {
	count = min(count, x.Cols, x.Rows-1)
	p, err := newProblem(ctx, x, targets)
	if err != nil {
		return nil, err
	}
	update := 4 + 4*targets.Cols
	if p.columns != nil {
		update += x.Cols
	}
	if err := checkExhaustive(x.Cols, count, update); err != nil {
		return nil, err
	}
	// The forward search finds out whether that many columns are independent.
	greedy, err := p.forward(ctx, count)
	if err != nil || len(greedy.Columns) == 1 {
		return &greedy.Selection, err
	}
	if len(greedy.Columns) < count { // Then every basis is as good.
		slices.Sort(greedy.Columns)
		return p.along(ctx, greedy.Columns)
	}
	if p.gram == nil {
		if err := p.correlateAll(ctx); err != nil {
			return nil, err
		}
	}
	bestByFirst := make([]Selection, x.Cols-count+1)
	parallel.Workers(ctx, len(bestByFirst), func() func(int) {
		w := &walker{ctx: ctx, gram: p.gram, chosen: make([]int, count)}
		for range count {
			w.levels = append(w.levels, p.newResiduals())
			w.levels[len(w.levels)-1].factor = make([]float64, x.Cols)
		}
		return func(first int) {
			w.best = Selection{R2: -1}
			w.visit(0, first)
			bestByFirst[first] = w.best
		}
	})
	// It stands if rounding, in another order of columns, calls every subset dependent.
	best := Selection{Columns: slices.Sorted(slices.Values(greedy.Columns)), R2: -0.5}
	for _, found := range bestByFirst {
		if found.R2 > best.R2+tied {
			best = found
		}
	}
	return p.along(ctx, best.Columns)
}

// A walker visits subsets depth first, so that those with one start share its work.
type walker struct {
	ctx    context.Context
	gram   *matrix.Dense
	levels []*residuals // After choosing 0, 1, ... columns.
	chosen []int
	best   Selection
}

func (w *walker) visit(depth, j int) {
	before, r := w.levels[depth], w.levels[depth+1]
	if before.variance[j] <= before.dependent {
		return
	}
	w.chosen[depth] = j
	copy(r.factor[j+1:], w.gram.Row(j)[j+1:])
	for _, earlier := range w.levels[1 : depth+1] {
		floats.AddScaled(r.factor[j+1:], -earlier.factor[j], earlier.factor[j+1:])
	}
	r.choose(before, j, j+1)
	if left := len(w.chosen) - depth - 1; left > 1 {
		for next := j + 1; next <= w.gram.Cols-left && w.ctx.Err() == nil; next++ {
			w.visit(depth+1, next)
		}
	} else if last, gain := r.best(j + 1); last >= 0 && r.r2+gain > w.best.R2+tied {
		w.chosen[depth+1] = last
		w.best = Selection{Columns: slices.Clone(w.chosen), R2: r.r2 + gain}
	}
}

// along returns the given columns, with the path on which a forward search adds them.
func (p *problem) along(ctx context.Context, columns []int) (*Selection, error) {
	search, err := p.forwardAmong(ctx, columns)
	slices.Sort(search.Columns)
	return &search.Selection, err
}

func (p *problem) forwardAmong(ctx context.Context, columns []int) (forwardSearch, error) {
	only := *p
	only.allowOnly(columns)
	return only.forward(ctx, len(columns))
}
