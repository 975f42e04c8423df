package knn

import (
	"context"
	"sync"
	"sync/atomic"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/inverted"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/sieve"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/packed"
)

// An Index serves any number of searches of some rows under one distance. Its first search
// does only the work that its own queries need. A second one suggests that many will follow,
// so from then on the tree or the rounded rows are kept. It is safe for concurrent use. Its
// rows and queries must have passed CheckFinite.
type Index struct {
	first, later *source
	inverted     *inverted.Index // Set where the rows are sparse.
	searched     atomic.Bool

	layingOut sync.Once
	laidOut   *index
	idle      sync.Pool // Of *blockSearch.
	// Each search of the tree adds what one block of its queries cost.
	treeCycles, trials atomic.Int64
}

// NewIndex borrows rows, which has at least one.
func NewIndex(ctx context.Context, rows *matrix.Dense, d metric.Distance) (*Index, error) {
	// As for no queries, so that no row is transformed before a search needs it.
	p, err := Problem{Rows: rows, Queries: matrix.New(0, rows.Cols)}.inCheaperForm(Options{}).prepare(ctx, d)
	if err != nil {
		return nil, err
	}
	x := &Index{first: newSource(p.Rows, d, cpu.Best)}
	if p.Rows.Sparse != nil {
		x.inverted = inverted.New(p.Rows, d)
		return x, nil
	}
	later := *x.first
	later.rounded, x.later = make([]keptPanel, later.panels()), &later
	return x, nil
}

// Search returns each query's k nearest rows and its distances to them. If queries
// is nil, each row of the index is a query and is left out of its own list.
func (x *Index) Search(ctx context.Context, queries *matrix.Dense, k int) (lists *Lists, distances *matrix.Dense, err error) {
	p, d := Problem{Rows: x.first.rows, Queries: queries}, x.first.distance
	if err := p.check(k); err != nil {
		return nil, nil, err
	}
	if queries != nil {
		if queries, err = inFormOf(p.Rows, queries); err != nil {
			return nil, nil, err
		}
		if p.Queries, err = d.PrepareNew(ctx, queries); err != nil {
			return nil, nil, err
		}
	}
	lists = newLists(d, k, p.Count())
	lists.keys = packed.Make[float64](k * p.Count())
	switch {
	case x.inverted != nil:
		err = sparseSearch{p, x.inverted}.fill(&workDone{ctx: ctx}, lists)
	case p.Count() == 0:
	case x.tryStream(ctx, p, lists):
		err = ctx.Err()
	case queries != nil && queries.Rows <= tile.Side:
		distances, err = x.searchBlock(ctx, p, lists)
		return lists, distances, err
	default:
		err = x.searchBlocks(ctx, p, lists)
	}
	if err != nil {
		return nil, nil, err
	}
	return lists, lists.measure(ctx, p, k, (*metric.Measure).Distances), nil
}

// treeColumns is the most columns in which a tree usually rules out many rows.
const treeColumns = 32

func (x *Index) tryStream(ctx context.Context, p Problem, lists *Lists) (done bool) {
	if !x.searched.Swap(true) {
		return x.first.tryStream(ctx, p, lists, Options{})
	}
	if p.Rows.Cols <= sieve.FewColumns && p.Count() <= tile.Side {
		return false
	}
	c, trials := x.later.cost(ctx, p, lists.Depth), float64(x.trials.Load())
	// The tree's cycles are those of the widest registers, and of one thread for each block.
	const handicap = 4
	switch {
	case !c.sieved:
		return false
	case c.total < float64(p.Count())*leastWalkCycles(p.Rows.Cols, lists.Depth):
	case trials == 0 && p.Rows.Cols <= treeColumns:
		return false
	case trials > 0 && c.total > handicap*float64(x.treeCycles.Load())/trials*float64(blocksFor(p.Count())):
		return false
	}
	return x.later.tryStream(ctx, p, lists, Options{})
}

func (x *Index) layOut(ctx context.Context) *index {
	x.layingOut.Do(func() {
		x.laidOut = newIndex(ctx, Problem{Rows: x.first.rows}, cpu.Best)
		x.laidOut.root() // Now, while this context lasts.
	})
	return x.laidOut
}

func (x *Index) searchBlocks(ctx context.Context, p Problem, lists *Lists) error {
	asked := x.layOut(ctx).withQueries(ctx, p)
	m := &distancePlan{estimator: asked.newEstimator(lists.Distance), answer: &answer{lists: lists}}
	passes := plan(ctx, asked, []*distancePlan{m}, Options{})
	x.noteTrial(m.treeCycles)
	return runPasses(ctx, passes, Options{})
}

func (x *Index) searchBlock(ctx context.Context, p Problem, lists *Lists) (*matrix.Dense, error) {
	b, _ := x.idle.Get().(*blockSearch)
	if b == nil || b.span != b.spanWith(p.Queries) {
		b = x.layOut(ctx).newBlockSearch(ctx, p, lists)
	}
	distances, cycles, err := b.search(ctx, p, lists)
	x.idle.Put(b)
	x.noteTrial(cycles)
	return distances, err
}

func (x *Index) noteTrial(treeCycles float64) {
	x.treeCycles.Add(int64(treeCycles))
	x.trials.Add(1)
}
