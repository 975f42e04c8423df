package inverted

import (
	"cmp"
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

// A deviation is how far a listed cell lies from its fill.
type deviation struct {
	size, value float64
	column      int32
}

// gaps has each row's deviations, largest first. A pair's largest gap is at a shared column,
// or at the first of either row's deviations that the other does not list.
type gaps struct{ ordered []deviation }

func (x *Index) newGaps() *gaps {
	g := &gaps{make([]deviation, 0, len(x.rows.Data))}
	for i := range x.rows.Rows {
		g.ordered = appendOrdered(g.ordered, x.rows, i)
	}
	return g
}

func appendOrdered(dst []deviation, m *matrix.Dense, i int) []deviation {
	columns, values := m.Listed(i)
	for at, column := range columns {
		dst = append(dst, deviation{math.Abs(values[at] - m.Sparse.Fill(i, column)), values[at], column})
	}
	slices.SortFunc(dst[len(dst)-len(columns):], func(a, b deviation) int { return cmp.Compare(b.size, a.size) })
	return dst
}

type gapScratch struct {
	ordered []deviation // The query's.
	listed  []bool      // By column, whether the query lists it.
	perRow  []float64   // The largest gap at a shared column.
	leading []int32     // By row, how many of the query's first deviations it lists too.
}

func (s *Scanner) scanGaps(queries *matrix.Dense, query int, bound metric.Key, visit func(Match) metric.Key) {
	if s.listed == nil {
		s.listed, s.perRow, s.leading = make([]bool, s.rows.Cols), make([]float64, s.rows.Rows), make([]int32, s.rows.Rows)
	}
	clear(s.perRow)
	s.ordered = appendOrdered(s.ordered[:0], queries, query)
	for place, cell := range s.ordered {
		s.listed[cell.column] = true
		rows, others := s.columns.Listed(int(cell.column))
		raiseGaps(s.perRow, s.leading, rows, others, cell.value, int32(place))
	}
	limitOf := func(bound metric.Key) float64 {
		return math.Exp2(bound.Log2()/s.Measure.Degree)*(1+1e-6) + math.SmallestNonzeroFloat64
	}
	ordered, limit, starts := append(s.ordered, deviation{}), limitOf(bound), s.rows.Sparse.Starts
	for row := 0; row < len(s.perRow) && bound >= 0; row++ {
		gap := max(s.perRow[row], ordered[s.leading[row]].size)
		if gap > limit {
			continue
		}
		if least, _ := s.Measure.KeysAtGap(gap, 1); least > bound {
			continue
		}
		for _, cell := range s.gaps.ordered[starts[row]:starts[row+1]] {
			if cell.size <= gap || !s.listed[cell.column] {
				gap = max(gap, cell.size)
				break
			}
		}
		if low, high := s.Measure.KeysAtGap(gap, len(ordered)+int(starts[row+1]-starts[row])); low <= bound {
			if next := visit(Match{low, high, int32(row)}); next != bound {
				bound, limit = next, limitOf(max(next, 0))
			}
		}
	}
	for _, cell := range s.ordered {
		s.listed[cell.column] = false
	}
	clear(s.leading)
}

// raiseGaps takes in one column, which has the given place among the query's deviations.
func raiseGaps(gaps []float64, leading, rows []int32, others []float64, value float64, place int32) {
	for i, row := range rows {
		// Numbers from 0 up order as their bits do, which compare without a branch.
		gaps[row] = math.Float64frombits(max(math.Float64bits(gaps[row]), math.Float64bits(value-others[i])&^(1<<63)))
		count := leading[row]
		if count == place {
			count++
		}
		leading[row] = count
	}
}
