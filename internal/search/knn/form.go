package knn

import (
	"fmt"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

const (
	// sharedCellCost is what the inverted index takes for a cell that two rows both list,
	// against what the dense kernels take for a column of a pair.
	sharedCellCost = 24
	// pairCost is, in the same unit, what it takes for a pair that shares no cell.
	pairCost = 256
)

// inCheaperForm returns the problem with all its rows sparse or all dense, whichever is
// searched sooner. The answer is the same.
func (p Problem) inCheaperForm(o Options) Problem {
	switch sparse := o.strategy == byInvertedIndex || o.strategy == "" && suitsInvertedIndex(p.Rows); {
	case sparse:
		p.Rows = p.Rows.Compressed(nil)
	case p.Rows.Sparse != nil:
		if rows, err := p.Rows.Expanded(); err == nil { // Otherwise they are searched as they are.
			p.Rows = rows
		}
	}
	return p
}

// suitsInvertedIndex estimates from a few pairs of rows how many cells a pair shares.
func suitsInvertedIndex(m *matrix.Dense) bool {
	const pairs = 16
	if m.Cols <= pairCost || m.Rows < 2 {
		return false
	}
	cost, most := 0, pairs*(m.Cols-pairCost)
	for i := 0; i < pairs && cost < most; i++ {
		pair := matrix.SelectRows(m, []int{i * m.Rows / (2 * pairs), (i + pairs) * m.Rows / (2 * pairs)}).Compressed(nil)
		columns, _ := pair.Listed(0)
		for _, column := range columns {
			if pair.Lookup(1, int(column)) != pair.Sparse.Fill(0, column) {
				cost += sharedCellCost
			}
		}
	}
	return cost < most
}

// measurable returns the problem with its rows in a form that d can measure, and its queries in the same.
func (p Problem) measurable(d metric.Distance) (_ Problem, err error) {
	if s := p.Rows.Sparse; s != nil && !d.TakesSparse(s) {
		if p.Rows, err = p.Rows.Expanded(); err != nil {
			return p, fmt.Errorf("this scaling moves the zeros, so the %v distance needs dense rows, but %w; use the scaling none", d, err)
		}
	}
	p.Queries, err = inFormOf(p.Rows, p.Queries)
	return p, err
}

// inFormOf returns queries, which may be nil, as sparse or dense as the known rows.
func inFormOf(rows, queries *matrix.Dense) (*matrix.Dense, error) {
	switch {
	case queries == nil:
		return nil, nil
	case rows.Sparse == nil:
		return queries.Expanded()
	case queries.Sparse != nil && !slices.Equal(queries.Sparse.ColumnFill, rows.Sparse.ColumnFill):
		// Dense rows were scaled to these zeros, and the queries to others.
		expanded, err := queries.Expanded()
		if err != nil {
			return nil, err
		}
		queries = expanded
	}
	return queries.Compressed(rows.Sparse.ColumnFill), nil
}
