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
	// Of two pairs, the nearer in the sieve may be up to so many times as far, once stretched.
	disorder float64
	grid     func() *sieve.Grid
	// rounded, if not nil, keeps each panel for the next stream.
	rounded []keptPanel
}

type keptPanel struct {
	once sync.Once
	sieve.Panel
}

func newSource(rows *matrix.Dense, d metric.Distance, path cpu.Path) *source {
	s := &source{rows: rows, distance: d, path: path, stretch: 1, disorder: 1}
	switch p := d.Base().P; {
	case !d.KeyIsSum() || rows.Cols > sieve.MaxColumns:
	case rows.Cols <= sieve.FewColumns && p >= 0.5: // A ball of one norm holds not many more rows than that of another.
		s.norm, s.stretch = metric.Norm(2), math.Pow(float64(rows.Cols), max(0, 0.5-1/p))
		s.disorder = math.Pow(float64(rows.Cols), math.Abs(0.5-1/p))
	case p == 1 || p == 2:
		s.norm = metric.Norm(p)
	}
	s.grid = sync.OnceValue(func() *sieve.Grid { return sieve.NewGrid(path, rows, s.norm.P == 2) })
	return s
}

// panelRows returns how many rows are rounded at a time, to stay in the second-level cache.
func (s *source) panelRows() int {
	return min(max(panelBytes/4/s.rows.Cols, 32), 2048, 1+s.rows.Rows/8)
}

func (s *source) panels() int { return Blocks{0, s.rows.Rows}.pieces(s.panelRows()) }

// keepCycles is for a row that the sieve lets through, until it is measured.
const keepCycles = 50

// A streamCost is a rough count of the cycles that a stream takes.
type streamCost struct {
	sieved, hopeful bool
	// pair is for measuring one pair, and needed for the rows that even a perfect sieve lets through.
	pair, needed, total float64
}

func (s *source) cost(queries, depth int) streamCost {
	rows, columns := float64(s.rows.Rows), float64(s.rows.Cols)
	c := streamCost{pair: 100 + columns*metric.CellCycles(s.distance, s.path)}
	// Of rows in random order, so many are among the nearest when they are met.
	joins := min(rows, float64(depth)*(1+math.Log(max(1, rows/float64(depth)))))
	c.needed = float64(queries) * (joins*(keepCycles+float64(depth)) + 2*float64(depth)*c.pair)
	c.total = c.needed + float64(queries)*rows*c.pair
	if s.norm.P == 0 {
		return c
	}
	perRow, _ := s.cyclesPerRow(blocksFor(queries))
	if s.rounded == nil {
		perRow += columns
	}
	if sieved := 2*c.needed*math.Pow(s.disorder, columns) + rows*perRow; sieved < c.total {
		c.sieved, c.total = true, sieved
		// Hope must save more than a second stream for a few queries would take.
		c.hopeful = float64(queries)*joins*c.pair > 4*rows*columns
	}
	return c
}

// cyclesPerRow returns what a row takes to pass so many blocks, and whether it is then first
// tested against their boxes.
func (s *source) cyclesPerRow(blocks int) (cycles float64, boxed bool) {
	cycles = float64(blocks) * sieve.Cycles(s.path, s.rows.Cols, s.norm.P == 2)
	if byBoxes := 70 + s.disorder*cycles/10; byBoxes < cycles && s.rows.Cols <= sieve.FewColumns {
		return byBoxes, true
	}
	return cycles, false
}

// treeColumns is the most columns in which a tree usually rules out many rows.
const treeColumns = 32

// indexCycles is a rough count for building an index of the rows.
func (s *source) indexCycles() float64 {
	return float64(s.rows.Rows) * (45*float64(s.rows.Cols) + 30*math.Log2(float64(s.rows.Rows)))
}

// worthStreaming reports whether a stream is likely to beat an index that is yet to be built.
func (s *source) worthStreaming(c streamCost, queries int) bool {
	columns := float64(s.rows.Cols)
	byIndex := s.indexCycles() + float64(queries)*(3000+700*columns) // If its tree skips most rows.
	if !c.sieved {
		return c.total < byIndex
	}
	// The more columns, the less a tree skips, and a sieve is quicker on what is left.
	return c.total < byIndex*min(max(columns/6, 1), 16)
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
		c.hopeful = o.hopeful
	case o.strategy != "" || !s.worthStreaming(c, p.Count()) || o.RunShards != nil && c.total > 2*cmp.Or(o.ShardCycles, defaultShardCycles):
		return false
	}
	return s.stream(ctx, p, lists, c, o.Progress)
}
