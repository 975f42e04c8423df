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
)

// byStream builds no index: it reads the known rows once, as they lie, and measures those
// that a sieve cannot rule out. It wins unless there are many queries for a tree to serve.
const byStream Strategy = "stream"

// A source is a table of prepared rows, which may be narrow, to stream under one distance.
type source struct {
	rows     *matrix.Dense
	distance metric.Distance
	path     cpu.Path
	// The sieve's norm, which is at most stretch times the Base of the distance. It is the
	// zero Distance if no sieve serves.
	norm    metric.Distance
	stretch float64
	grid    func() *sieve.Grid
	// rounded, if not nil, keeps each panel for the next stream.
	rounded []keptPanel
}

type keptPanel struct {
	once sync.Once
	sieve.Panel
}

// In up to fewColumns, a ball of one norm holds not many more rows than that of another.
const fewColumns = 4

func newSource(rows *matrix.Dense, d metric.Distance, path cpu.Path) *source {
	s := &source{rows: rows, distance: d, path: path, stretch: 1}
	switch p := d.Base().P; {
	case !d.KeyIsSum() || rows.Cols > sieve.MaxColumns:
	case rows.Cols <= fewColumns && p >= 0.5:
		s.norm, s.stretch = metric.Norm(2), math.Pow(float64(rows.Cols), max(0, 0.5-1/p))
	case p == 1 || p == 2:
		s.norm = metric.Norm(p)
	}
	s.grid = sync.OnceValue(func() *sieve.Grid { return sieve.NewGrid(path, rows, s.norm.P == 2) })
	return s
}

// panelRows returns how many rows are rounded at a time, to stay in the second-level cache.
func (s *source) panelRows() int {
	return min(max(panelBytes/4/s.rows.Cols, 32), 1024, 1+s.rows.Rows/8)
}

func (s *source) panels() int { return Blocks{0, s.rows.Rows}.pieces(s.panelRows()) }

// A streamCost is a rough count of the cycles that a stream takes.
type streamCost struct {
	sieved bool
	// pair is for measuring one pair, and needed for the pairs that even a perfect sieve lets through.
	pair, needed, total float64
}

func (s *source) cost(queries, depth int) streamCost {
	rows, columns := float64(s.rows.Rows), float64(s.rows.Cols)
	c := streamCost{pair: 100 + columns*metric.CellCycles(s.distance, s.path)}
	// Of rows in random order, so many are among the nearest when they are met.
	joins := min(rows, float64(depth)*(1+math.Log(max(1, rows/float64(depth)))))
	c.needed = float64(queries) * joins * (c.pair + 200 + float64(depth))
	c.total = c.needed + float64(queries)*rows*c.pair
	if s.norm.P == 0 {
		return c
	}
	blocks, _ := s.blocksPerRow(queries)
	perRow := blocks * sieve.Cycles(s.path, s.rows.Cols, s.norm.P == 2)
	if s.rounded == nil {
		perRow += columns
	}
	if sieved := 2*c.needed + rows*perRow; sieved < c.total {
		c.sieved, c.total = true, sieved
	}
	return c
}

// boxColumns is the most columns in which a row is first tested against the blocks' boxes.
const boxColumns = 8

// blocksPerRow returns what a row costs, as the number of blocks that could sift it in that
// time, and whether the boxes pay.
func (s *source) blocksPerRow(queries int) (cost float64, boxed bool) {
	blocks, columns := float64(blocksFor(queries)), float64(s.rows.Cols)
	const gathering = 4 // What a row costs a block that picks it from a list.
	if cost = columns*(1+blocks/256) + gathering*(1+math.Exp2(columns-3)); cost < blocks && columns <= boxColumns {
		return cost, true
	}
	return blocks, false
}

// treeColumns is the most columns in which a tree usually rules out many rows.
const treeColumns = 32

// indexCycles is a rough count for building an index of the rows.
func (s *source) indexCycles() float64 {
	return float64(s.rows.Rows) * (20*float64(s.rows.Cols) + 30*math.Log2(float64(s.rows.Rows)))
}

// worthStreaming reports whether a stream is likely to beat an index that is yet to be built.
func (s *source) worthStreaming(c streamCost) bool {
	if !c.sieved {
		return c.total < s.indexCycles()
	}
	// The more columns, the less a tree skips, and a sieve is quicker on what is left.
	return c.total < s.indexCycles()*min(1+float64(s.rows.Cols)/16, 24)
}

// tryStream fills the lists of a prepared problem by a stream, if that pays. A search that is
// long enough for shards is left to an index, so that it can resume and be spread.
func (s *source) tryStream(ctx context.Context, p Problem, lists *Lists, o Options) (done bool) {
	c := s.cost(p.Count(), lists.Depth)
	switch {
	case p.Queries == nil: // An index visits a pair once for both its rows.
		return false
	case o.strategy == byStream:
		c.sieved, c.total = s.norm.P != 0, math.Inf(1)
	case o.strategy != "" || !s.worthStreaming(c) || o.RunShards != nil && c.total > 2*cmp.Or(o.ShardCycles, defaultShardCycles):
		return false
	}
	return s.stream(ctx, p, lists, c, o.Progress)
}
