package knn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
)

// An index is a problem laid out for searching. Where there are many equal rows, those
// of one group are collapsed into the first of them, so copies cost no distances.
type index struct {
	path           cpu.Path
	rescaling      rescaling
	known, queries *layout // The same layout unless the queries are new rows.
	grouped        bool
	// The copies of row r are copyRows[copyStart[n]:copyStart[n+1]], with
	// n = numberOf[r]. All three are nil where no row has a copy.
	numberOf, copyStart, copyRows []int32

	// These are worked out on first use. The first three serve every set of queries.
	root       func() *node
	knownGrid  func(context.Context) tile.Grid
	knownRange func() (least, greatest float64)
	grid       func() *tile.Grid
	span       func() float64
}

func newIndex(ctx context.Context, p Problem, path cpu.Path) *index {
	p.Rows = p.Rows.Wide(ctx)
	x := &index{path: path, grouped: p.Groups != nil}
	apart := p.Groups
	if p.Subset != nil && !x.grouped { // A query is left out by its own slot, so it stands for no copy.
		apart = make([]int32, p.Rows.Rows)
		for _, row := range p.Subset {
			apart[row] = row + 1
		}
	}
	var firstRows []int32
	if sampledCopies(ctx, p.Rows) > 0 { // Copies too few to show cost less as ties than finding them would.
		var numberOf []int32
		if numberOf, firstRows = matrix.Distinct(ctx, p.Rows, apart); len(firstRows) < p.Rows.Rows {
			x.listCopies(numberOf, len(firstRows))
		}
	} else {
		firstRows = indices.Below[int32](p.Rows.Rows)
	}
	x.rescaling = newRescaling(ctx, p.Rows, firstRows)
	x.known = x.newLayout(ctx, p.Rows, firstRows, p.groupOf)
	x.root = sync.OnceValue(func() *node { return newTree(ctx, x.known) })
	x.knownRange = sync.OnceValues(func() (least, greatest float64) { return wholeRange(p.Rows) })
	var rounding sync.Once
	var grid tile.Grid
	x.knownGrid = func(ctx context.Context) tile.Grid {
		rounding.Do(func() { grid = x.newGrid(ctx) })
		return grid
	}
	return x.withQueries(ctx, p)
}

// sampledCopies returns the share of rows that repeat another, among a sixteenth of a table.
func sampledCopies(ctx context.Context, m *matrix.Dense) float64 {
	var sample []int
	for row, r := 0, rand.NewPCG(1, 1); row < m.Rows; row += 1 + int(r.Uint64()%31) {
		sample = append(sample, row)
	}
	_, distinct := matrix.Distinct(ctx, matrix.SelectRows(m, sample), nil)
	return 1 - float64(len(distinct))/float64(len(sample))
}

// withQueries returns an index of the same known rows for a prepared problem's queries.
func (x index) withQueries(ctx context.Context, p Problem) *index {
	queries := p.Queries
	x.queries = x.known
	if queries != nil {
		x.queries = x.newLayout(ctx, queries, indices.Below[int32](queries.Rows), func(query int32) int32 {
			if p.Subset == nil {
				return -1
			}
			return p.groupOf(p.Subset[query])
		})
	}
	x.grid = sync.OnceValue(func() *tile.Grid {
		grid := x.knownGrid(ctx)
		if queries != nil {
			x.queries.round(ctx, x.path, &grid)
		}
		return &grid
	})
	x.span = sync.OnceValue(func() float64 { return x.spanWith(queries) })
	return &x
}

// spanWith returns the widest gap among the known rows and some queries, which may be nil,
// if all are whole numbers, and otherwise +Inf.
func (x *index) spanWith(queries *matrix.Dense) float64 {
	least, greatest := x.knownRange()
	if queries != nil {
		low, high := wholeRange(queries)
		least, greatest = min(least, low), max(greatest, high)
	}
	return greatest - least
}

func (x *index) leavesOneOut() bool { return x.queries == x.known }

func (x *index) columns() int { return x.known.data.Cols }

func (x *index) listCopies(numberOf []int32, distinct int) {
	x.numberOf, x.copyStart, x.copyRows = numberOf, make([]int32, distinct+2), make([]int32, len(numberOf))
	for _, number := range numberOf {
		x.copyStart[number+2]++
	}
	for i := 2; i < len(x.copyStart); i++ {
		x.copyStart[i] += x.copyStart[i-1]
	}
	for row, number := range numberOf {
		x.copyRows[x.copyStart[number+1]] = int32(row)
		x.copyStart[number+1]++
	}
}

// copies returns, in order, the known rows that a row stands for, itself
// included. Where no row has a copy it returns nil.
func (x *index) copies(row int32) []int32 {
	if x.numberOf == nil {
		return nil
	}
	number := x.numberOf[row]
	return x.copyRows[x.copyStart[number]:x.copyStart[number+1]]
}

// ownCopies returns the rows that a query stands for, if there are several.
func (x *index) ownCopies(query int32) []int32 {
	if x.leavesOneOut() {
		if copies := x.copies(query); len(copies) > 1 {
			return copies
		}
	}
	return nil
}

// newGrid rounds the known rows to a grid that a few wild rows cannot coarsen.
func (x *index) newGrid(ctx context.Context) tile.Grid {
	var sample []float32
	for slot := 0; slot < len(x.known.lengths); slot += 1 + len(x.known.lengths)/1024 {
		sample = append(sample, x.known.lengths[slot])
	}
	slices.Sort(sample)
	radius := min(slices.Max(x.known.lengths), 2*sample[len(sample)*99/100])
	grid := tile.Grid{Radius: max(1, float64(radius)), Columns: x.columns()}
	x.known.round(ctx, x.path, &grid)
	return grid
}

// wholeRange returns the extremes of a table of whole numbers, and ±Inf for another.
func wholeRange(table *matrix.Dense) (least, greatest float64) {
	low, high := int32(math.MaxInt32), int32(math.MinInt32)
	for _, v := range table.Data {
		whole := int32(v)
		if float64(whole) != v {
			return math.Inf(-1), math.Inf(1)
		}
		low, high = min(low, whole), max(high, whole)
	}
	return float64(low), float64(high)
}
