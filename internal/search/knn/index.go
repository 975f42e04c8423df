package knn

import (
	"context"
	"math"
	"slices"
	"sync"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
)

// An index is a problem laid out for searching. Equal rows of one group are
// collapsed into the first of them, so copies cost no distances.
type index struct {
	path           cpu.Path
	frame          frame
	known, queries *layout // The same layout unless the queries are new rows.
	grouped        bool
	// The copies of row r are copyRows[copyStart[n]:copyStart[n+1]], with
	// n = numberOf[r]. All three are nil where no row has a copy.
	numberOf, copyStart, copyRows []int32

	// These are worked out on first use.
	root func() *node
	grid func() *tile.Grid
	span func() float64
}

func newIndex(ctx context.Context, p Problem, path cpu.Path) *index {
	x := &index{path: path, grouped: p.Groups != nil}
	numberOf, firstRows := matrix.Distinct(ctx, p.Rows, p.Groups)
	if len(firstRows) < p.Rows.Rows {
		x.listCopies(numberOf, len(firstRows))
	}
	x.frame = newFrame(ctx, p.Rows, firstRows)
	groupOf := func(row int32) int32 { return row }
	if x.grouped {
		groupOf = func(row int32) int32 { return p.Groups[row] }
	}
	x.known = x.newLayout(ctx, p.Rows, firstRows, groupOf)
	x.queries = x.known
	if p.Queries != nil {
		rows := make([]int32, p.Queries.Rows)
		for i := range rows {
			rows[i] = int32(i)
		}
		x.queries = x.newLayout(ctx, p.Queries, rows, func(int32) int32 { return -1 })
	}
	x.root = sync.OnceValue(func() *node { return newTree(ctx, x.known) })
	x.grid = sync.OnceValue(func() *tile.Grid { return x.newGrid(ctx) })
	x.span = sync.OnceValue(func() float64 { return wholeSpan(p.Rows, p.Queries) })
	return x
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

// newGrid rounds the layouts to a grid that a few wild rows cannot coarsen.
func (x *index) newGrid(ctx context.Context) *tile.Grid {
	var sample []float32
	for slot := 0; slot < len(x.known.lengths); slot += 1 + len(x.known.lengths)/1024 {
		sample = append(sample, x.known.lengths[slot])
	}
	slices.Sort(sample)
	radius := min(slices.Max(x.known.lengths), 2*sample[len(sample)*99/100])
	grid := &tile.Grid{Radius: max(1, float64(radius)), Columns: x.columns()}
	x.known.round(ctx, x.path, grid)
	if !x.leavesOneOut() {
		x.queries.round(ctx, x.path, grid)
	}
	return grid
}

// wholeSpan bounds the gaps of tables of whole numbers, and is +Inf for others.
func wholeSpan(tables ...*matrix.Dense) float64 {
	least, greatest := int32(math.MaxInt32), int32(math.MinInt32)
	for _, table := range tables {
		if table == nil {
			continue
		}
		for _, v := range table.Data {
			whole := int32(v)
			if float64(whole) != v {
				return math.Inf(1)
			}
			least, greatest = min(least, whole), max(greatest, whole)
		}
	}
	return float64(greatest) - float64(least)
}
