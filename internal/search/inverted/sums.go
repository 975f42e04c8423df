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
	var terms []float64
	var cells []float32
	for i := range s.owns {
		var exact bool
		terms, s.owns[i], exact = s.ownTerms(terms[:0], measure, x.rows, i)
		if !(s.owns[i] <= 1 || fitsFloat32(s.owns[i])) {
			s.common.columns = nil
		}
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
	return terms, own, exact && own < 0x1p20
}

// A panel has the sums of as many rows as stay in the first-level cache.
type panel [panelRows]float64

const panelRows = 2048

// A visited column is one that the query lists, with the cells of the index that are still to come.
type visited struct {
	rows                   []int32
	values, aside          []float64
	value, deviation, term float64 // The query's.
}

type sumScratch struct {
	panel      panel
	own, terms []float64
	cells      []float32
	visited    []visited
}

// begin readies the scratch space for a query. It returns the query's own sum, the part of
// that in the common columns, and the error of a pair's sum: a share of both own sums, and a floor.
func (s *Scanner) begin(queries *matrix.Dense, query int) (own, inCommon, rounding, floor float64) {
	var exact bool
	s.own, own, exact = s.sums.ownTerms(s.own[:0], s.Measure, queries, query)
	// Each addition, here or in the exact key, rounds by at most 2^-53 of a number that is
	// within twice the own sums plus the pair's sum. There are fewer than four for each cell.
	rounding, floor = float64(len(s.own)+s.sums.longest+8)*0x1p-50, metric.LeastSum
	if queries.Sparse.RowFill != nil { // Such rows have length 1, of which their own sums may be little.
		floor = 8 * rounding
	}
	var common []int32
	if s.cells = s.cells[:0]; len(s.sums.common.columns) > 0 && fitsFloat32(own) {
		s.cells, inCommon = s.sums.common.gather(s.cells, queries, query, s.own)
		common, rounding = s.sums.common.columns, rounding+s.sums.common.rounding
	}
	if exact && s.sums.exact {
		rounding, floor = 0, 0
	}
	columns, values := queries.Listed(query)
	s.visited = s.visited[:0]
	for at, column := range columns {
		if _, isCommon := slices.BinarySearch(common, column); !isCommon {
			rows, others := s.columns.Listed(int(column))
			aside := s.sums.aside[s.columns.Sparse.Starts[column]:][:len(rows)]
			s.visited = append(s.visited, visited{rows, others, aside, values[at], values[at] - queries.Sparse.Fill(query, column), s.own[at]})
		}
	}
	return own, inCommon, rounding, floor
}

func (s *Scanner) scanSums(queries *matrix.Dense, query int, bound metric.Key, visit func(Match) metric.Key) {
	own, inCommon, rounding, floor := s.begin(queries, query)
	limitOf := func(bound metric.Key) float64 {
		if s.distance.Family != metric.FamilyLp {
			bound = s.distance.MaxBaseKey(bound, queries.Stored(query)) * (1 + 1e-9)
		}
		if bound > metric.GreatestSum {
			return math.Inf(1)
		}
		return (float64(bound)+floor)*(1+4*rounding) - own*(1-2*rounding) + inCommon
	}
	limit, ownSize := limitOf(bound), size(own, queries, query)
	for first := 0; first < s.rows.Rows; first += panelRows {
		s.fillPanel(queries, query, first)
		owns := s.sums.owns[first:min(first+panelRows, s.rows.Rows)]
		for i := 0; ; i++ {
			if i += firstWithin(s.panel[i:len(owns)], owns[i:], 1-2*rounding, limit); i == len(owns) {
				break
			}
			sum := own - inCommon + owns[i] + s.panel[i]
			slack := (own+owns[i]+math.Abs(sum))*rounding + floor
			match := Match{0, metric.Key(math.Inf(1)), int32(first + i)}
			if otherSize := size(owns[i], s.rows, first+i); (ownSize == 0 || otherSize == 0) && s.distance.Angular() {
				match.Low = s.Measure.KeyOfSum(0, 0, 0)
				match.High = match.Low
			} else if sum+slack <= metric.GreatestSum { // Not so for NaN.
				low := sum - slack
				if low < floor {
					low = 0
				}
				if match.Low = s.Measure.KeyOfSum(low, ownSize, otherSize); match.Low <= bound {
					match.High = s.Measure.KeyOfSum(sum+slack, ownSize, otherSize)
				}
			}
			if match.Low > bound {
				continue
			}
			if next := visit(match); next < 0 {
				return
			} else if next != bound {
				bound, limit = next, limitOf(next)
			}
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

// fillPanel gives each row from first on its sum with the query, less its own sum and the
// query's outside the common columns.
func (s *Scanner) fillPanel(queries *matrix.Dense, query, first int) {
	s.sums.common.sum(&s.panel, first, s.cells)
	for i := range s.visited {
		v, done := &s.visited[i], 0
		switch s.sums.p {
		case 2:
			done = addProducts(&s.panel, int32(first), v)
		case 1:
			done = addGaps(&s.panel, int32(first), v)
		case 0.5:
			done = addRoots(&s.panel, int32(first), v)
		default:
			done = s.addPowers(int32(first), v)
		}
		v.rows, v.values, v.aside = v.rows[done:], v.values[done:], v.aside[done:]
	}
	if s.rows.Sparse.RowFill != nil {
		s.addFills(queries, query, first)
	}
}

// addFills is for p = 2, where each row is its deviations d plus its own multiple c of one
// vector f. Then |a-b|² = |da-db|² + 2(ca-cb)(f·da - f·db) + (ca-cb)²|f|².
func (s *Scanner) addFills(queries *matrix.Dense, query, first int) {
	along, square := alongFill(queries, query), float64(queries.Cols)
	if queries.Sparse.ColumnFill != nil { // Prepare has given it length 1.
		square = 1
	}
	for i, fill := range s.rows.Sparse.RowFill[first:min(first+panelRows, s.rows.Rows)] {
		gap := queries.Sparse.RowFill[query] - fill
		s.panel[i] += gap * (2*(along-s.sums.alongs[first+i]) + gap*square)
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

// Each of the loops below adds a column's corrections to the rows of one panel, and returns
// how many those were. They are not inlined, since their variables would then lose their registers.

//go:noinline
func addProducts(sums *panel, first int32, v *visited) int {
	others, factor := v.aside[:len(v.rows)], -2*v.deviation
	for i, row := range v.rows {
		if uint32(row-first) >= panelRows {
			return i
		}
		sums[uint32(row-first)] += factor * others[i]
	}
	return len(others)
}

//go:noinline
func addGaps(sums *panel, first int32, v *visited) int {
	others, deviation, term := v.aside[:len(v.rows)], v.deviation, v.term
	for i, row := range v.rows {
		if uint32(row-first) >= panelRows {
			return i
		}
		sums[uint32(row-first)] += math.Abs(deviation-others[i]) - math.Abs(others[i]) - term
	}
	return len(others)
}

//go:noinline
func addRoots(sums *panel, first int32, v *visited) int {
	others, otherTerms, value, term := v.values[:len(v.rows)], v.aside[:len(v.rows)], v.value, v.term
	for i, row := range v.rows {
		if uint32(row-first) >= panelRows {
			return i
		}
		sums[uint32(row-first)] += math.Sqrt(math.Abs(value-others[i])) - otherTerms[i] - term
	}
	return len(others)
}

func (s *Scanner) addPowers(first int32, v *visited) int {
	count, _ := slices.BinarySearch(v.rows, first+panelRows)
	s.terms = slices.Grow(s.terms[:0], count)[:count]
	terms, value, term := s.terms, v.value, v.term
	for i, other := range v.values[:count] {
		terms[i] = value - other
	}
	s.Measure.Terms(terms)
	for i, row := range v.rows[:count] {
		s.panel[row-first] += terms[i] - v.aside[i] - term
	}
	return count
}
