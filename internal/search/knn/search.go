package knn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync/atomic"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// Problem says whose neighbours are sought among which rows. Either matrix may be sparse or narrow.
type Problem struct {
	Rows *matrix.Dense
	// Queries holds new rows. If it is nil, each of Rows is a query and is left
	// out of its own list.
	Queries *matrix.Dense
	// Groups, unless empty, also leaves out the other rows of the query's group.
	// It does not apply to new rows.
	Groups dataset.Groups
	// Subset, if not nil, lists the only rows that are queries. It does not go with Queries.
	Subset []int32
}

// Leading returns the problem with only so many of the first rows as queries; all, given 0.
func (p Problem) Leading(rows int) Problem {
	if rows > 0 && p.Rows != nil && rows < p.Rows.Rows {
		p.Subset = indices.Below[int32](rows)
	}
	return p
}

// Count returns the number of queries.
func (p Problem) Count() int {
	if p.Subset != nil {
		return len(p.Subset)
	}
	return p.queries().Rows
}

// RowOf returns a query's row in its own table.
func (p Problem) RowOf(query int) int {
	if p.Subset != nil {
		return int(p.Subset[query])
	}
	return query
}

// groupOf numbers a row's group. Without groups, each row is its own.
func (p Problem) groupOf(row int32) int32 {
	if p.Groups == nil {
		return row
	}
	return p.Groups[row]
}

func (p Problem) queries() *matrix.Dense { return cmp.Or(p.Queries, p.Rows) }

// Memory returns about how many bytes one distance's search takes: its shortlists,
// its lists and their stored form, and a share of the float32 copy of the rows.
func (p Problem) Memory(d metric.Distance, depth int) int64 {
	perQuery := 20*depth + 64
	if maySumTangents(d, depth) {
		perQuery += 12*depth + 512
	}
	return int64(p.Count())*int64(perQuery) + 2*int64(p.Rows.Cells())
}

// Options changes how a search runs, never its answer. The zero value is ready.
type Options struct {
	// Progress is told, from any goroutine, what share of the work is done.
	Progress func(share float64)
	// RunShards, if set, takes over the shards of a long search. It must pass the
	// result of each shard's Run to merge, one at a time and in any order.
	RunShards func(shards []Shard, merge func(shard int, part *Part) error) error
	// ShardCycles is about how many processor cycles a shard takes.
	ShardCycles float64

	// Tests force each choice.
	path              *cpu.Path
	strategy          Strategy
	width             int
	tangents, hopeful bool
}

// Search returns each query's nearest rows, to the given depth, under each distance.
func Search(ctx context.Context, p Problem, distances []metric.Distance, depth int, o Options) ([]*Lists, error) {
	if err := p.check(depth); err != nil {
		return nil, err
	}
	if err := cmp.Or(CheckFinite(ctx, p.Rows, "row"), CheckFinite(ctx, p.Queries, "new row")); err != nil {
		return nil, err
	}
	path := *cmp.Or(o.path, &cpu.Best)
	lists := make([]*Lists, len(distances))
	p = p.inCheaperForm(o)
	sparseWork := &workDone{ctx: ctx, report: o.Progress, total: float64(len(distances) * p.Count())}
	var passes []*pass
	// The distances that take the rows as they are share one index with l_p.
	for family := range metric.NumFamilies {
		var plans []*distancePlan
		var x *index
		for i, d := range distances {
			indexOf := metric.FamilyLp
			if d.Transforms() || d.NonNegative() && p.Queries != nil {
				indexOf = d.Family
			}
			if indexOf != family {
				continue
			}
			prepared, err := p.prepare(ctx, d)
			if err != nil {
				return nil, err
			}
			lists[i] = newLists(d, depth, p.Count())
			if p.Rows.Rows == 0 || p.Count() == 0 {
				lists[i].clear()
				continue
			}
			if prepared.Rows.Sparse != nil {
				if err := newSparseSearch(prepared, d).fill(sparseWork, lists[i]); err != nil {
					return nil, err
				}
				continue
			}
			// The rows of a subset are searched under several distances in one fused pass.
			if x == nil && (len(distances) == 1 || p.Queries != nil || o.strategy == byStream) && newSource(prepared.Rows, d, path).tryStream(ctx, prepared, lists[i], o) {
				continue
			}
			if x == nil {
				x = newIndex(ctx, prepared, path)
			}
			plans = append(plans, &distancePlan{estimator: x.newEstimator(d), answer: &answer{lists: lists[i]}})
		}
		if x != nil {
			passes = append(passes, plan(ctx, x, plans, o)...)
		}
	}
	if err := runPasses(ctx, passes, o); err != nil {
		return nil, err
	}
	return lists, nil
}

func runPasses(ctx context.Context, passes []*pass, o Options) error {
	work := &workDone{ctx: ctx, report: o.Progress}
	for _, pass := range passes {
		work.total += pass.cycles
	}
	for _, pass := range passes {
		if err := pass.run(work, o); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// check refuses shapes that cannot be searched to a depth.
func (p Problem) check(depth int) error {
	switch queries := p.Count(); {
	case depth < 1 || depth > MaxDepth || queries*(depth+spareTies+1) > math.MaxUint32:
		return fmt.Errorf("cannot keep %d neighbours for each of %d rows; k must be from 1 to %d",
			depth, queries, max(1, min(MaxDepth, math.MaxUint32/max(1, queries)-spareTies-1)))
	case p.Rows.Cols == 0:
		return fmt.Errorf("the table has no columns to measure distances on")
	case p.queries().Cols != p.Rows.Cols:
		return fmt.Errorf("the new rows have %d columns and the known rows %d", p.Queries.Cols, p.Rows.Cols)
	case len(p.Groups) != 0 && len(p.Groups) != p.Rows.Rows:
		panic("knn: Groups and Rows differ in length")
	}
	return nil
}

// With more rows than this for each new one, most rows are never measured, so none is
// transformed until it is read.
const rowsPerDerivedQuery = 16

// prepare returns the problem with the rows that d measures.
func (p Problem) prepare(ctx context.Context, d metric.Distance) (prepared Problem, err error) {
	if p, err = p.measurable(d); err != nil {
		return p, err
	}
	if p.Queries != nil {
		if prepared.Queries, err = d.PrepareNew(ctx, p.Queries); err != nil {
			return p, err
		}
	} else if len(p.Groups) != 0 {
		prepared.Groups = p.Groups
	}
	if p.Queries != nil && p.Count()*rowsPerDerivedQuery < p.Rows.Rows {
		if prepared.Rows = d.Derive(p.Rows); prepared.Rows != nil {
			return prepared, nil
		}
	}
	if prepared.Rows, err = d.Prepare(ctx, p.Rows); err == nil && p.Subset != nil {
		prepared.Queries, prepared.Subset = matrix.SelectRows(prepared.Rows, p.Subset), p.Subset
	}
	return prepared, err
}

// A workDone counts estimated cycles for the progress report, and carries the cancellation.
type workDone struct {
	ctx    context.Context
	report func(share float64)
	total  float64
	done   atomic.Int64
}

func (m *workDone) add(cycles float64) {
	if m.report != nil {
		m.report(min(1, float64(m.done.Add(int64(cycles)))/m.total))
	}
}
