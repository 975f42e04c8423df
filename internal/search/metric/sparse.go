package metric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/gridsum"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/term"
)

// TakesSparse reports whether d can measure the rows of a sparse matrix as they are stored.
func (d Distance) TakesSparse(s *matrix.Sparse) bool {
	return d.Family == FamilyLp || d == Cosine || s.ColumnFill == nil
}

// leastOnGrid is the least length that keeps its digits when its square is what remains of a
// sum on a grid. Only rows that list nearly all of the fill have less.
const leastOnGrid = 0x1p-8

// lengthOutside returns the Euclidean length of fill without the columns of two rows.
func lengthOutside(fill []float64, a, b []int32) float64 {
	rest := slices.Clone(fill)
	for _, column := range slices.Concat(a, b) {
		rest[column] = 0
	}
	return floats.Norm(rest, 2)
}

// filledToUnit is toUnit for the scaled rows of a sparse matrix with a ColumnFill. That gets
// length 1, and each row has its own multiple of it.
func filledToUnit(m *matrix.Dense) *matrix.Dense {
	fill, unit := m.Sparse.ColumnFill, m.Blank()
	largest := max(floats.Norm(fill, math.Inf(1)), floats.Norm(m.Data, math.Inf(1)))
	square := func(v float64) float64 { return float64(v / largest * (v / largest)) }
	fillSquares := gridsum.New(3*m.Cols, 1)
	for _, v := range fill {
		fillSquares.Add(square(v))
	}
	unit.Sparse = &matrix.Sparse{Starts: m.Sparse.Starts, Columns: m.Sparse.Columns, ColumnFill: make([]float64, m.Cols), RowFill: make([]float64, m.Rows)}
	// The fill gets its length on a grid of its own, so that it is the same for known and new rows.
	toUnit(unit.Sparse.ColumnFill, fill, 0, gridsum.New(m.Cols, 1))
	fillLength := floats.Norm(fill, math.Inf(1)) / largest / floats.Norm(unit.Sparse.ColumnFill, math.Inf(1))
	for i := range m.Rows {
		columns, values := m.Listed(i)
		squares := fillSquares
		for at, column := range columns { // On a grid, a square that is taken away leaves no trace.
			squares.Add(-square(fill[column]))
			squares.Add(square(values[at]))
		}
		length := math.Sqrt(squares.Total())
		if length < leastOnGrid {
			length = math.Hypot(floats.Norm(values, 2), lengthOutside(fill, columns, nil)) / largest
		}
		if length > 0 {
			for at, v := range values {
				unit.Stored(i)[at] = v / largest / length
			}
			unit.Sparse.RowFill[i] = fillLength / length
		}
	}
	return unit
}

// KeysFrom is Keys for a query that is a row of a matrix. Both matrices are dense, or both
// are sparse. A sparse pair's key has the bits of its dense form, unless the rows have a RowFill.
func (m *Measure) KeysFrom(keys []Key, queries *matrix.Dense, query int, data *matrix.Dense, rows []int32) {
	if queries.Narrow() {
		queries, query = matrix.SelectRows(queries, []int{query}), 0
	}
	if data.Sparse == nil {
		m.Keys(keys, queries.Row(query), data, rows)
		return
	}
	for i, row := range rows {
		a, b := m.pair.align(queries, query, data, int(row))
		m.Keys(keys[i:i+1], a, &matrix.Dense{Rows: 1, Cols: len(b), Data: b}, firstRows[:1])
	}
}

// A pair holds two sparse rows as short dense ones.
type pair struct {
	a, b []float64
	// factors is the sum of the squared ColumnFactors of one matrix. On a grid, taking nearly all
	// of them away again loses no digit.
	factors   gridsum.Sum
	factorsOf *matrix.Sparse
}

func (p *pair) squaredFactors(m *matrix.Dense) gridsum.Sum {
	if s := m.Sparse; s.RowFill != nil && s != p.factorsOf {
		p.factors, p.factorsOf = gridsum.New(2*m.Cols, 1), s
		if s.ColumnFill == nil {
			p.factors.AddTimes(1, m.Cols)
		}
		for _, factor := range s.ColumnFill {
			p.factors.Add(float64(factor * factor))
		}
	}
	return p.factors
}

// align writes out the columns that either row lists. Each goes to the partial sum that
// it would have in a dense row, in the same order, and zeros pad the rest.
func (p *pair) align(x *matrix.Dense, i int, y *matrix.Dense, k int) (a, b []float64) {
	aColumns, aValues := x.Listed(i)
	bColumns, bValues := y.Listed(k)
	clear(p.a)
	clear(p.b)
	if room := partials * (len(aColumns) + len(bColumns) + 1); room > cap(p.a) {
		p.a, p.b = make([]float64, 2*room), make([]float64, 2*room)
	}
	a, b = p.a[:cap(p.a)], p.b[:cap(p.b)]
	next, unlisted := [partials]int{0, 1, 2, 3, 4, 5, 6, 7}, p.squaredFactors(y)
	for s, t := 0, 0; s < len(aColumns) || t < len(bColumns); {
		var column int32
		var u, v float64
		switch {
		case t == len(bColumns) || s < len(aColumns) && aColumns[s] < bColumns[t]:
			column, u = aColumns[s], aValues[s]
			v = y.Sparse.Fill(k, column)
			s++
		case s == len(aColumns) || bColumns[t] < aColumns[s]:
			column, v = bColumns[t], bValues[t]
			u = x.Sparse.Fill(i, column)
			t++
		default:
			column, u, v = aColumns[s], aValues[s], bValues[t]
			s, t = s+1, t+1
		}
		at := &next[uint32(column)%partials]
		a[*at], b[*at] = u, v
		*at += partials
		if x.Sparse.RowFill != nil {
			unlisted.Add(-float64(y.Sparse.ColumnFactor(column) * y.Sparse.ColumnFactor(column)))
		}
	}
	if x.Sparse.RowFill != nil { // Such rows are summed in squares, so one cell can stand for all the others.
		root := math.Sqrt(max(unlisted.Total(), 0))
		if root < leastOnGrid && y.Sparse.ColumnFill != nil {
			root = lengthOutside(y.Sparse.ColumnFill, aColumns, bColumns)
		}
		a[next[0]], b[next[0]] = root*x.Sparse.RowFill[i], root*y.Sparse.RowFill[k]
		next[0] += partials
	}
	length := max(next[0], next[1], next[2], next[3], next[4], next[5], next[6], next[7], partials) &^ (partials - 1)
	p.a, p.b = a[:length], b[:length]
	return p.a, p.b
}

// Terms replaces each gap with its term in the sum, |gap|^p, exactly as Keys computes it.
func (m *Measure) Terms(gaps []float64) {
	for i, gap := range gaps {
		gaps[i] = math.Abs(gap)
	}
	switch m.term {
	case term.Root:
		for i, gap := range gaps {
			gaps[i] = math.Sqrt(gap)
		}
	case term.Power:
		Powers(gaps, gaps, m.base)
	default:
		for i, gap := range gaps {
			gaps[i] = wholePower(gap, int(m.base))
		}
	}
}

// Sums between these two are keys as they stand, with room for rounding.
const (
	LeastSum    = foldLow * 0x1p10
	GreatestSum = foldHigh / 0x1p10
)

// KeyOfSum returns the key of two prepared rows from their sum, and from each one's sum
// with a row of zeros. All three are at most GreatestSum. The key never falls as sum grows,
// except between two rows of zeros.
func (m *Measure) KeyOfSum(sum, ownA, ownB float64) Key {
	key := definitions[m.distance.Family].key
	if key == nil {
		return Key(sum)
	}
	// A key asks of a row only for its total, or whether it is all zeros.
	m.owns = [2]float64{ownA, ownB}
	return key(sum, m.owns[:1], m.owns[1:])
}

// KeysAtGap bounds the l_p key of two rows of so many columns, given their largest gap.
func (m *Measure) KeysAtGap(gap float64, columns int) (least, greatest Key) {
	if gap == 0 || m.term == term.Max && Key(gap).Plain() {
		return Key(gap), Key(gap)
	}
	const rounding = 1e-6
	return keyOfLog(m.Degree*math.Log2(min(gap, math.MaxFloat64)) - rounding), keyOfLog(m.Degree*math.Log2(gap) + math.Log2(float64(columns)) + rounding)
}
