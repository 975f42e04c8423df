// Package inverted bounds the keys between sparse rows, and visits only the cells that
// two rows both list.
//
// For finite p, let t(x) = |x|^p, and let a row's own sum be that of t over its cells. Then
//
//	Σ t(a-b) = own(a) + own(b) + Σ (t(a-b) - t(a) - t(b)),
//
// where the last sum needs only the shared columns. An inverted index, which lists the rows
// of each column, gives it for all rows at once. The right side cancels for near rows, so it
// only bounds their key, within a rounding error that is relative to the own sums.
// For infinite p, and where powers would overflow, the bound comes from the largest gap.
package inverted

import (
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// An Index holds sparse rows for one distance. It is safe for concurrent use.
type Index struct {
	distance      metric.Distance
	rows, columns *matrix.Dense // columns is the transpose.
	// Exactly one of these is set.
	sums *sums
	gaps *gaps
}

// New borrows rows that are prepared for d.
func New(rows *matrix.Dense, d metric.Distance) *Index {
	x := &Index{distance: d, rows: rows, columns: rows.Transposed()}
	if x.sums = x.newSums(); x.sums == nil {
		x.gaps = x.newGaps()
	}
	return x
}

// A Match is a row of the index, whose key from the query lies from Low to High.
type Match struct {
	Low, High metric.Key
	Row       int32
}

// A Scanner holds the scratch space of one goroutine.
type Scanner struct {
	*Index
	Measure *metric.Measure
	sumScratch
	gapScratch
}

// NewScanner returns a scanner of the index.
func (x *Index) NewScanner() *Scanner {
	return &Scanner{Index: x, Measure: metric.NewMeasure(x.distance, cpu.Best)}
}

// Scan visits, in order, every row whose key from a query is at most bound, and perhaps
// others. visit returns the bound from then on. queries is prepared as the index's rows are.
func (s *Scanner) Scan(queries *matrix.Dense, query int, bound metric.Key, visit func(Match) metric.Key) {
	if s.sums != nil {
		s.scanSums(queries, query, bound, visit)
	} else {
		s.scanGaps(queries, query, bound, visit)
	}
}

// deviations appends how far each listed cell of row i lies from its fill.
func deviations(dst []float64, m *matrix.Dense, i int) []float64 {
	columns, values := m.Listed(i)
	for at, column := range columns {
		dst = append(dst, values[at]-m.Sparse.Fill(i, column))
	}
	return dst
}
