// Package matrix holds the table of numbers that stages pass to each other.
package matrix

import (
	"context"
	"errors"
	"slices"

	"whichnorm/internal/sys/packed"
)

// Dense is a row-major matrix. Unlike gonum's it may have no rows or columns.
// Stages share one matrix in memory, so nobody changes a matrix they were given.
type Dense struct {
	Rows, Cols int
	Data       []float64
	// If Sparse is set, Data holds only the cells that it lists. Row, At and RowRange do not
	// apply then, so such a matrix goes only to code that says that it takes one.
	Sparse *Sparse
	// Finite, if set, says that no cell is NaN or infinite. It is for cells that cannot change.
	Finite bool
	// A narrow matrix has one of these in place of Data. See Borrow and Derive.
	floats  []float32
	bytes   []uint8
	derived *derivation
}

// New returns a matrix of zeros.
func New(rows, cols int) *Dense {
	return &Dense{Rows: rows, Cols: cols, Data: packed.Make[float64](rows * cols)}
}

// FromRows copies rows of equal length into a matrix.
func FromRows(rows [][]float64) *Dense {
	if len(rows) == 0 {
		return New(0, 0)
	}
	m := New(len(rows), len(rows[0]))
	for i, row := range rows {
		if len(row) != m.Cols {
			panic("matrix: rows differ in length")
		}
		copy(m.Row(i), row)
	}
	return m
}

// Row returns row i, sharing the matrix's memory.
func (m *Dense) Row(i int) []float64 {
	return m.Data[i*m.Cols : (i+1)*m.Cols : (i+1)*m.Cols]
}

// RowRange returns rows from to to-1, sharing the matrix's memory.
func (m *Dense) RowRange(from, to int) *Dense {
	return &Dense{Rows: to - from, Cols: m.Cols, Data: m.Data[from*m.Cols : to*m.Cols]}
}

// Blank returns a matrix that stores the same cells as m, with zeros in them.
func (m *Dense) Blank() *Dense {
	return &Dense{Rows: m.Rows, Cols: m.Cols, Data: packed.Make[float64](len(m.Data)), Sparse: m.Sparse}
}

// Clone returns a copy, which is never narrow.
func (m *Dense) Clone() *Dense {
	if m.Narrow() {
		return m.Wide(context.Background())
	}
	clone := m.Blank()
	copy(clone.Data, m.Data)
	return clone
}

func (m *Dense) At(i, j int) float64 { return m.Data[i*m.Cols+j] }

// Column returns a copy of column j.
func (m *Dense) Column(j int) []float64 {
	column := make([]float64, m.Rows)
	for i := range column {
		column[i] = m.Lookup(i, j)
	}
	return column
}

// SelectRows returns a copy of the given rows, in the given order.
func SelectRows[I int | int32](m *Dense, rows []I) *Dense {
	if m.Sparse != nil {
		return selectSparseRows(m, rows)
	}
	selected := New(len(rows), m.Cols)
	for i, row := range rows {
		m.CopyRows(selected.Row(i), int(row))
	}
	return selected
}

// SelectColumns returns a copy of the given columns, in the given order.
func SelectColumns(m *Dense, columns []int) *Dense {
	if m.Sparse != nil {
		return selectSparseRows(m.Transposed(), columns).Transposed()
	}
	selected := New(m.Rows, len(columns))
	selected.SetToColumns(m, columns)
	return selected
}

// SetToColumns is SelectColumns into m, whose memory it reuses.
func (m *Dense) SetToColumns(source *Dense, columns []int) {
	m.Rows, m.Cols = source.Rows, len(columns)
	m.Data = slices.Grow(m.Data[:0], m.Rows*m.Cols)[:m.Rows*m.Cols]
	for i := range m.Rows {
		from, to := source.Row(i), m.Row(i)[:len(columns)]
		for j, column := range columns {
			to[j] = from[column]
		}
	}
}

// MarshalBinary gives equal bytes for equal matrices.
func (m *Dense) MarshalBinary() ([]byte, error) {
	m = m.Wide(context.Background())
	data := packed.Append(packed.Make[byte](32 + 8*len(m.Data))[:0], []int64{int64(m.Rows), int64(m.Cols)})
	data = packed.Append(data, m.Data)
	if s := m.Sparse; s != nil {
		data = packed.Append(packed.Append(packed.Append(packed.Append(data, s.Starts), s.Columns), s.ColumnFill), s.RowFill)
	}
	return data, nil
}

func (m *Dense) UnmarshalBinary(data []byte) error {
	r := packed.Reader{Data: data}
	shape, cells := packed.Read[int64](&r), packed.Read[float64](&r)
	var s *Sparse
	if len(r.Data) > 0 {
		fill := func() []float64 { return append([]float64(nil), packed.Read[float64](&r)...) } // Nil where there is none.
		s = &Sparse{packed.Read[int32](&r), packed.Read[int32](&r), fill(), fill()}
	}
	if r.Err != nil || len(shape) != 2 || s == nil && shape[0]*shape[1] != int64(len(cells)) || s != nil && len(s.Columns) != len(cells) {
		return errors.New("matrix: the stored shape and cells disagree")
	}
	*m = Dense{Rows: int(shape[0]), Cols: int(shape[1]), Data: cells, Sparse: s}
	return nil
}
