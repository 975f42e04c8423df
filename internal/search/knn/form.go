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
	var rows []int
	for i := range 2 * pairs {
		rows = append(rows, i*m.Rows/(2*pairs))
	}
	sample, cost := matrix.SelectRows(m, rows).Compressed(nil), 0
	for i := range pairs {
		columns, _ := sample.Listed(i)
		for _, column := range columns {
			if sample.Lookup(i+pairs, int(column)) != sample.Sparse.Fill(i, column) {
				cost += sharedCellCost
			}
		}
	}
	return cost/pairs+pairCost < m.Cols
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
