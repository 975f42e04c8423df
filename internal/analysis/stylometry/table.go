package stylometry

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/parallel"
)

// Table returns the distances between all texts, the known and then the unknown.
// Between sliced texts it is the mean over their pairs of slices.
func (s Setting) Table(ctx context.Context, c *Corpus) (*matrix.Dense, error) {
	known, unknown := s.Rows(ctx, c)
	rows := matrix.New(known.Rows+unknown.Rows, known.Cols)
	copy(rows.Data[copy(rows.Data, known.Data):], unknown.Data)
	rows = s.prepared(ctx, rows)
	var rowsOf [][]int32
	for text := range c.Known.Titles {
		rowsOf = append(rowsOf, c.Known.RowsOf(text))
	}
	for text := range c.Unknown.Titles {
		own := c.Unknown.RowsOf(text)
		for i := range own {
			own[i] += int32(known.Rows)
		}
		rowsOf = append(rowsOf, own)
	}
	return s.meanDistances(ctx, rows, rowsOf), ctx.Err()
}

// meanDistances returns the mean distance between each two sets of prepared rows.
func (m Method) meanDistances(ctx context.Context, rows *matrix.Dense, sets [][]int32) *matrix.Dense {
	table, coded := matrix.New(len(sets), len(sets)), m.code(rows)
	parallel.For(ctx, len(sets), func(a int) {
		r, totals := m.newRuler(), table.Row(a)[:a]
		var terms []float64
		for _, row := range sets[a] {
			query := rows.Row(int(row))
			if coded != nil {
				terms = coded.terms(terms[:0], query)
			}
			for b := 0; b < a && ctx.Err() == nil; b++ {
				if coded != nil {
					totals[b] += coded.totalDistance(terms, sets[b])
				} else {
					totals[b] += floats.Sum(r.distances(query, rows, sets[b]))
				}
			}
		}
		for b := range totals {
			totals[b] /= float64(len(sets[a]) * len(sets[b]))
			table.Row(b)[a] = totals[b]
		}
	})
	return table
}

// codedRows holds each cell as its place among its column's values. A word's count in
// a slice takes few values, so a query's costly powers are taken once for each of them.
type codedRows struct {
	p      float64
	values [][]float64 // Of each column, rising.
	codes  []uint32    // Places among all the values, column after column.
}

// code returns nil where the distance needs no costly powers, or where values repeat too little.
func (m Method) code(rows *matrix.Dense) *codedRows {
	const (
		leastRepeats = 8
		greatestP    = 16 // Higher powers of small gaps could underflow.
	)
	p := m.Distance.P
	if !m.newRuler().isNorm || term.Of(p) != term.Power || p > greatestP || rows.Rows < leastRepeats {
		return nil
	}
	c, count := &codedRows{p: p, codes: make([]uint32, len(rows.Data))}, 0
	for j := range rows.Cols {
		values := rows.Column(j)
		slices.Sort(values)
		values = slices.Clone(slices.Compact(values))
		for i := range rows.Rows {
			place, _ := slices.BinarySearch(values, rows.At(i, j))
			c.codes[i*rows.Cols+j] = uint32(count + place)
		}
		if c.values, count = append(c.values, values), count+len(values); count > len(rows.Data)/leastRepeats {
			return nil
		}
	}
	return c
}

// terms appends the power of the query's gap to each value.
func (c *codedRows) terms(dst, query []float64) []float64 {
	for j, values := range c.values {
		for _, v := range values {
			dst = append(dst, math.Abs(v-query[j]))
		}
	}
	metric.Powers(dst, dst, c.p)
	return dst
}

// totalDistance adds up the distances to some rows from the query with these terms.
func (c *codedRows) totalDistance(terms []float64, rows []int32) float64 {
	columns, means := len(c.values), make([]float64, len(rows))
	for i, row := range rows {
		var s0, s1, s2, s3 float64 // A processor works on four sums together.
		codes := c.codes[int(row)*columns:][:columns]
		for ; len(codes) >= 4; codes = codes[4:] {
			s0, s1, s2, s3 = s0+terms[codes[0]], s1+terms[codes[1]], s2+terms[codes[2]], s3+terms[codes[3]]
		}
		for _, code := range codes {
			s0 += terms[code]
		}
		means[i] = (s0 + s1 + s2 + s3) / float64(columns)
	}
	metric.Powers(means, means, 1/c.p)
	return floats.Sum(means)
}
