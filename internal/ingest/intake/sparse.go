package intake

import (
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
)

// filledIn reports whether column j may hold so many numbers other than 0. Checks that
// read a whole column skip the others, which are nearly all of a sparse table.
func (r *reading) filledIn(j, rows int) bool { return r.listed == nil || int(r.listed[j]) >= rows }

// encodeSparse is encodeRow for all rows of a sparse table.
func (r *reading) encodeSparse(rows int, features []Feature, codes [][]int32) *matrix.Dense {
	placeOf, width := slices.Repeat([]int32{-1}, len(r.Columns)), 0
	var coded []int
	for i, f := range features {
		if placeOf[f.Column] = int32(width); codes[i] != nil {
			coded = append(coded, i)
		}
		width += f.width()
	}
	encoded := matrix.NewSparse(width, len(r.Numbers.Data))
	for row := range rows {
		columns, values := r.Numbers.Listed(r.tableRow(row))
		for at, j := range columns {
			if placeOf[j] >= 0 && !r.uses[j].Coded {
				encoded.Append(placeOf[j], values[at])
			}
		}
		for _, i := range coded {
			if code := codes[i][row]; code >= 0 {
				encoded.Append(placeOf[features[i].Column]+code, 1)
			}
		}
		encoded.EndRow()
	}
	return encoded
}

// filledSparse returns a copy of m in which each missing number has the value for its column.
func filledSparse(m *matrix.Dense, valueFor func(column int32) float64) *matrix.Dense {
	filled := matrix.NewSparse(m.Cols, len(m.Data))
	for row := range m.Rows {
		columns, values := m.Listed(row)
		for at, value := range values {
			if math.IsNaN(value) {
				value = valueFor(columns[at])
			}
			filled.Append(columns[at], value)
		}
		filled.EndRow()
	}
	return filled
}
