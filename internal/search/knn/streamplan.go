package knn

import (
	"cmp"
	"context"
	"math"
	"sync"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/sieve"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// byStream builds no index: it reads the known rows once, as they lie, and measures those
// that a sieve cannot rule out. It wins unless there are many queries for a tree to serve.
const byStream Strategy = "stream"

// A source is a table of prepared rows, which may be narrow, to stream under one distance.
type source struct {
	rows     *matrix.Dense
	distance metric.Distance
	path     cpu.Path
	// The sieve's norm, which is the zero Distance if no sieve serves.
	norm metric.Distance
	grid func() *sieve.Grid
	// rounded, if not nil, keeps each panel for the next stream.
	rounded []keptPanel
}

type keptPanel struct {
	once sync.Once
	sieve.Panel
}

func newSource(rows *matrix.Dense, d metric.Distance, path cpu.Path) *source {
	s := &source{rows: rows, distance: d, path: path}
	switch p := d.Base().P; {
	case !d.KeyIsSum() || rows.Cols > sieve.MaxColumns:
	case rows.Cols <= sieve.FewColumns && p >= 0.5: // A ball of one norm holds not many more rows than that of another.
		s.norm = metric.Norm(2)
	case p == 1 || p == 2:
		s.norm = metric.Norm(p)
	}
	s.grid = sync.OnceValue(func() *sieve.Grid { return sieve.NewGrid(path, rows, s.norm.P == 2) })
	return s
}

// panelRows returns how many rows are rounded at a time, to stay in the second-level cache.
func (s *source) panelRows() int {
	return min(max(panelBytes/4/s.rows.Cols, 32), 512, 1+s.rows.Rows/8)
}

func (s *source) panels() int { return Blocks{0, s.rows.Rows}.pieces(s.panelRows()) }

// keepCycles is for a row that the sieve lets through, until it is measured.
const keepCycles = 50

// A streamCost is a rough count of the cycles that a stream takes.
type streamCost struct {
	sieved, hopeful bool
	lattices        int     // If not 0, the rows are sorted into so many: see streamlattice.go.
	pair            float64 // For measuring one pair.
	kept, total     float64 // For the rows that the sieve lets through, and for all the work.
	// otherwise is for building an index and searching that, which a stream must beat.
	otherwise float64
	byTree    float64 // The same, if the tree skips most rows.
}

// keptCycles returns what one query spends on the rows that a good sieve lets through, of so many.
func keptCycles(rows, depth int, pair float64) (cycles, joins float64) {
	n, k := float64(rows), float64(depth)
	// Of rows in random order, so many are among the nearest when they are met.
	joins = min(n, k*(1+math.Log(max(1, n/k))))
	return 2*joins*keepCycles + 2*k*pair, joins
}

// leastWalkCycles is for one query in a tree that skips most rows. Each offer to a shortlist
// takes time in proportion to its width.
func leastWalkCycles(columns, depth int) float64 {
	return float64(3000 + 700*columns + depth*(80+3*depth/2))
}

func (s *source) cost(ctx context.Context, p Problem, depth int) streamCost {
	queries := p.Count()
	count, rows, columns := float64(queries), float64(s.rows.Rows), float64(s.rows.Cols)
	c := streamCost{pair: 100 + columns*metric.CellCycles(s.distance, s.path)}
	var deriving float64
	if s.rows.Derived() {
		deriving = 6 * columns
	}
	c.pair += deriving
	kept, joins := keptCycles(s.rows.Rows, depth, c.pair)
	building := rows * (deriving + 45*columns + 30*math.Log2(rows))
	c.kept, c.byTree = count*kept, building+count*leastWalkCycles(s.rows.Cols, depth)
	c.total, c.otherwise = c.kept+count*rows*c.pair, c.byTree
	if s.norm.P == 0 {
		return c
	}
	batches := math.Ceil(count / float64(batchQueries(depth)))
	perRow := float64(blocksFor(queries)) * sieve.Cycles(s.path, s.rows.Cols, s.norm.P == 2)
	if s.rounded == nil {
		perRow += batches * (deriving/4 + columns)
	}
	if kept := c.kept * math.Pow(sieve.Disorder(s.distance.Base().P, s.norm.P, s.rows.Cols), columns); kept+rows*perRow < c.total {
		c.sieved, c.kept, c.total = true, kept, kept+rows*perRow
		// Hope must save more than a second stream for a few queries would take.
		c.hopeful = count*joins*c.pair > 4*rows*(deriving/4+columns)
		// The more columns, the less a tree skips, until the index scans all rows too.
		scanning := float64(blocksFor(queries)) * rows * (10 + columns*[...]float64{1: 2, 2: 0.7}[int(s.norm.P)])
		c.otherwise = min(c.byTree*max(columns/6, 1), building+scanning+kept)
	}
	if s.takesLattice(p) {
		lattices := s.latticeCount(min(queries, batchQueries(depth)), parallel.Threads(ctx))
		kept, _ := keptCycles(lattices*depth, depth, c.pair)
		kept = count * (kept + float64(lattices)*lookCycles) * math.Pow(sieve.Disorder(s.distance.Base().P, s.latticeNorm(), s.rows.Cols), 0.75*columns)
		// Each copy of a neighbour would be measured, and an index collapses them.
		if total := kept + batches*rows*(deriving+sortCycles); total < min(c.total, c.otherwise) && sampledCopies(ctx, s.rows) < 0.05 {
			c.sieved, c.hopeful, c.lattices, c.kept, c.total = true, true, lattices, kept, total
		}
	}
	return c
}

// tryStream fills the lists of a prepared problem by a stream, if that pays. A search that is
// long enough for shards is left to an index, so that it can resume and be spread.
func (s *source) tryStream(ctx context.Context, p Problem, lists *Lists, o Options) (done bool) {
	// An index visits a pair once for both its rows.
	if p.Queries == nil || o.strategy != "" && o.strategy != byStream {
		return false
	}
	if s.rows.Derived() && p.Count()*lists.Depth > s.rows.Rows {
		s = newSource(s.rows.Wide(ctx), s.distance, s.path)
	}
	c := s.cost(ctx, p, lists.Depth)
	if o.strategy == byStream {
		c.sieved, c.hopeful, c.total, c.otherwise, c.byTree = s.norm.P != 0, o.hopeful, 0, math.Inf(1), math.Inf(1)
		if c.lattices = 0; c.sieved && c.hopeful && s.takesLattice(p) {
			c.lattices = s.latticeCount(p.Count(), 3)
		}
	}
	if c.total > c.otherwise || o.RunShards != nil && c.total > 2*cmp.Or(o.ShardCycles, defaultShardCycles) {
		return false
	}
	p.Queries = p.Queries.Wide(ctx)
	c = s.trySieve(ctx, p, lists.Depth, c)
	return c.total <= c.otherwise && s.stream(ctx, p, lists, c, o.Progress)
}
