package inverted

import (
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// sums is what the bound for finite p needs of the rows.
type sums struct {
	p      float64
	owns   []float64
	alongs []float64 // See addFills.
	common common
	// aside has a number for each cell of the index's columns: its deviation for p = 1 and 2, and otherwise its term.
	aside   []float64
	longest int  // The most cells in a row.
	exact   bool // Every row's terms add up without rounding.
}

// newSums returns nil where the largest gap bounds a key better.
func (x *Index) newSums() *sums {
	s := &sums{p: x.distance.Base().P, owns: make([]float64, x.rows.Rows), exact: true}
	if math.IsInf(s.p, 1) {
		return nil
	}
	measure := metric.NewMeasure(x.distance, cpu.Best)
	s.common = x.newCommon(s.p)
	var terms, cells []float64
	for i := range s.owns {
		var exact bool
		terms, s.owns[i], exact = s.ownTerms(terms[:0], measure, x.rows, i)
		var inCommon float64
		cells, inCommon = s.common.gather(cells[:0], x.rows, i, terms)
		if x.rows.Sparse.RowFill != nil {
			s.alongs = append(s.alongs, alongFill(x.rows, i))
		}
		s.common.place(i, cells, inCommon)
		s.longest, s.exact = max(s.longest, len(terms)), s.exact && exact
		if x.distance.Family == metric.FamilyLp && s.p > 2 && len(terms) > 0 && !(s.owns[i] > metric.LeastSum) {
			return nil
		}
	}
	s.aside = make([]float64, 0, len(x.columns.Data))
	for j := range x.columns.Rows {
		s.aside = deviations(s.aside, x.columns, j)
	}
	if s.p != 1 && s.p != 2 {
		measure.Terms(s.aside)
	}
	return s
}

// ownTerms appends the terms of row i, and returns their sum, or NaN if that is too large.
// exact says that they are small whole numbers, as are those between two such rows.
func (s *sums) ownTerms(dst []float64, measure *metric.Measure, m *matrix.Dense, i int) (terms []float64, own float64, exact bool) {
	terms = deviations(dst, m, i)
	exact = m.Sparse.ColumnFill == nil && m.Sparse.RowFill == nil &&
		!slices.ContainsFunc(terms, func(v float64) bool { return v != 1 && (v != math.Trunc(v) || s.p != math.Trunc(s.p) || s.p > 10) })
	measure.Terms(terms)
	for _, term := range terms {
		own += term
	}
	if !(own <= metric.GreatestSum) {
		own = math.NaN()
	}
	return terms, own, exact && own < 0x1p40
}

func (s *Scanner) scanSums(queries *matrix.Dense, query int, bound metric.Key, visit func(Match) metric.Key) {
	var own, inCommon float64
	var exact bool
	s.own, own, exact = s.sums.ownTerms(s.own[:0], s.Measure, queries, query)
	s.cells, inCommon = s.sums.common.gather(s.cells[:0], queries, query, s.own)
	s.sums.common.sum(s.perRow, s.cells)
	s.addCorrections(queries, query)
	// Each addition, here or in the exact key, rounds by at most 2^-53 of a number that is
	// within twice the own sums plus the pair's sum. There are fewer than four for each cell.
	rounding, underflow := float64(len(s.own)+s.sums.longest+8)*0x1p-50, metric.LeastSum
	if exact && s.sums.exact {
		rounding, underflow = 0, 0
	} else if queries.Sparse.RowFill != nil { // Such rows have length 1, of which their own sums may be little.
		underflow = 8 * rounding
	}
	limitOf := func(bound metric.Key) float64 {
		if s.distance.Family != metric.FamilyLp {
			bound = s.distance.MaxBaseKey(bound, queries.Stored(query)) * (1 + 1e-9)
		}
		if bound > metric.GreatestSum {
			return math.Inf(1)
		}
		return (float64(bound)+underflow)*(1+4*rounding) - own*(1-2*rounding) + inCommon
	}
	limit := limitOf(bound)
	for row := 0; bound >= 0; row++ {
		if row += firstWithin(s.perRow[row:], s.sums.owns[row:], 1-2*rounding, limit); row == len(s.perRow) {
			return
		}
		other := s.sums.owns[row]
		sum := own - inCommon + other + s.perRow[row]
		slack := (own+other+math.Abs(sum))*rounding + underflow
		match := Match{0, metric.Key(math.Inf(1)), int32(row)}
		if sum+slack <= metric.GreatestSum { // Not so for NaN.
			low := sum - slack
			if low < underflow {
				low = 0
			}
			a, b := size(own, queries, query), size(other, s.rows, row)
			if match.Low = s.Measure.KeyOfSum(low, a, b); match.Low > bound {
				continue
			}
			match.High = max(match.Low, s.Measure.KeyOfSum(sum+slack, a, b))
		}
		if next := visit(match); next != bound {
			bound, limit = next, limitOf(max(next, 0))
		}
	}
}

// firstWithin returns the first row whose lower bound is not above limit, or the number of rows.
func firstWithin(corrections, owns []float64, shrink, limit float64) int {
	owns = owns[:len(corrections)]
	for row, correction := range corrections {
		if !(owns[row]*shrink+correction > limit) {
			return row
		}
	}
	return len(corrections)
}

// addCorrections adds to perRow the corrections for the shared columns that are not common.
func (s *Scanner) addCorrections(queries *matrix.Dense, query int) {
	columns, values := queries.Listed(query)
	for at, column := range columns {
		if _, common := slices.BinarySearch(s.sums.common.columns, column); common {
			continue
		}
		rows, others := s.columns.Listed(int(column))
		aside := s.sums.aside[s.columns.Sparse.Starts[column]:][:len(rows)]
		switch deviation := values[at] - queries.Sparse.Fill(query, column); s.sums.p {
		case 2:
			addProducts(s.perRow, rows, aside, -2*deviation)
		case 1:
			addGaps(s.perRow, rows, aside, deviation)
		case 0.5:
			addRoots(s.perRow, rows, others, aside, values[at], s.own[at])
		default:
			s.addPowers(rows, others, aside, values[at], s.own[at])
		}
	}
	if s.rows.Sparse.RowFill != nil {
		s.addFills(queries, query)
	}
}

// addFills is for p = 2, where each row is its deviations d plus its own multiple c of one
// vector f. Then |a-b|² = |da-db|² + 2(ca-cb)(f·da - f·db) + (ca-cb)²|f|².
func (s *Scanner) addFills(queries *matrix.Dense, query int) {
	along, square := alongFill(queries, query), metric.FillSquare(queries)
	for row, fill := range s.rows.Sparse.RowFill {
		gap := queries.Sparse.RowFill[query] - fill
		s.perRow[row] += gap * (2*(along-s.sums.alongs[row]) + gap*square)
	}
}

// alongFill returns f·d for row i.
func alongFill(m *matrix.Dense, i int) (product float64) {
	columns, values := m.Listed(i)
	for at, column := range columns {
		product += m.Sparse.ColumnFactor(column) * (values[at] - m.Sparse.Fill(i, column))
	}
	return product
}

// size is 0 only for a row of zeros, and is the own sum where there is no fill.
func size(own float64, m *matrix.Dense, i int) float64 {
	if m.Sparse.RowFill == nil {
		return own
	}
	return own + math.Abs(m.Sparse.RowFill[i])
}

// The loops below are not inlined, since their variables would then lose their registers.

//go:noinline
func addProducts(sums []float64, rows []int32, others []float64, factor float64) {
	others = others[:len(rows)]
	for i, row := range rows {
		sums[row] += factor * others[i]
	}
}

//go:noinline
func addGaps(sums []float64, rows []int32, others []float64, value float64) {
	others = others[:len(rows)]
	size := math.Abs(value)
	for i, row := range rows {
		sums[row] += math.Abs(value-others[i]) - math.Abs(others[i]) - size
	}
}

//go:noinline
func addRoots(sums []float64, rows []int32, others, otherTerms []float64, value, term float64) {
	others, otherTerms = others[:len(rows)], otherTerms[:len(rows)]
	for i, row := range rows {
		sums[row] += math.Sqrt(math.Abs(value-others[i])) - otherTerms[i] - term
	}
}

func (s *Scanner) addPowers(rows []int32, others, otherTerms []float64, value, term float64) {
	s.terms = slices.Grow(s.terms[:0], len(rows))[:len(rows)]
	terms, sums := s.terms, s.perRow
	for i, other := range others {
		terms[i] = value - other
	}
	s.Measure.Terms(terms)
	for i, row := range rows {
		sums[row] += terms[i] - otherTerms[i] - term
	}
}
