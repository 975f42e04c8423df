package matrix

import (
	"cmp"
	"fmt"
	"slices"

	"whichnorm/internal/sys/limits"
)

// Sparse says which cells a matrix lists, in compressed sparse row (CSR) form. Row i has
// the places from Starts[i] up to Starts[i+1] of Columns and Data, with rising columns.
type Sparse struct {
	Starts, Columns []int32
	// A cell that is not listed is 0, unless these give its value: by column, by row, or as
	// the product of both. So scaling the columns, and then the rows, lists no further cell.
	ColumnFill, RowFill []float64
}

// SuitsSparse reports whether a table that lists so many cells is better kept sparse. A small,
// narrow or well-filled one would save little, and some analyses need every cell.
func SuitsSparse(rows, cols, listed int) bool {
	return cols > 1000 && rows*cols > max(1<<20, 8*listed)
}

// NewSparse returns a sparse matrix without rows, and with room for so many cells.
// Append and EndRow add to it.
func NewSparse(cols, room int) *Dense {
	return &Dense{Cols: cols, Data: make([]float64, 0, room), Sparse: &Sparse{Starts: []int32{0}, Columns: make([]int32, 0, room)}}
}

// Append adds a cell to the row that is being built, in any order of columns.
func (m *Dense) Append(column int32, value float64) {
	m.Sparse.Columns, m.Data = append(m.Sparse.Columns, column), append(m.Data, value)
}

// EndRow completes a row. Values that were given for one cell add up, as they do in SciPy,
// and a cell that equals its fill is not listed. So equal rows are stored alike.
func (m *Dense) EndRow() {
	s := m.Sparse
	kept := int(s.Starts[m.Rows])
	if columns, values := s.Columns[kept:], m.Data[kept:]; !slices.IsSorted(columns) {
		cells := make([]Cell, len(columns))
		for i, column := range columns {
			cells[i] = Cell{int32(i), column, values[i]}
		}
		slices.SortFunc(cells, func(a, b Cell) int { return cmp.Or(int(a.Column-b.Column), int(a.Row-b.Row)) })
		for i, cell := range cells {
			columns[i], values[i] = cell.Column, cell.Value
		}
	}
	for at := kept; at < len(m.Data); {
		column, value := s.Columns[at], m.Data[at]
		for at++; at < len(m.Data) && s.Columns[at] == column; at++ {
			value += m.Data[at]
		}
		if value != s.Fill(m.Rows, column) {
			s.Columns[kept], m.Data[kept] = column, value
			kept++
		}
	}
	s.Columns, m.Data, s.Starts = s.Columns[:kept], m.Data[:kept], append(s.Starts, int32(kept))
	m.Rows++
}

// A Cell is a value with its place.
type Cell struct {
	Row, Column int32
	Value       float64
}

// FromCells returns the sparse matrix of some cells, which lie within its shape and come in any order.
func FromCells(rows, cols int, cells []Cell) *Dense {
	ends := make([]int32, rows+1)
	for _, cell := range cells {
		ends[cell.Row+1]++
	}
	accumulate(ends)
	order := make([]int32, len(cells))
	for i, cell := range cells {
		order[ends[cell.Row]] = int32(i)
		ends[cell.Row]++
	}
	m, start := NewSparse(cols, len(cells)), int32(0)
	for _, end := range ends[:rows] {
		for _, i := range order[start:end] {
			m.Append(cells[i].Column, cells[i].Value)
		}
		m.EndRow()
		start = end
	}
	return m
}

// FromCSR checks and copies a matrix in SciPy's CSR form. Messages use SciPy's names for the arrays.
func FromCSR[I int | int32 | int64](rows, cols int, indptr, indices []I, values []float64) (*Dense, error) {
	switch {
	case len(indptr) != rows+1:
		return nil, fmt.Errorf("indptr has %d numbers, where the shape asks for %d", len(indptr), rows+1)
	case len(indices) != len(values) || len(values) > limits.Cells:
		return nil, fmt.Errorf("there are %d indices and %d values; they must be as many, and at most %d", len(indices), len(values), limits.Cells)
	case indptr[0] != 0 || !slices.IsSorted(indptr) || int(indptr[rows]) > len(values):
		return nil, fmt.Errorf("indptr must start at 0, never fall, and end within the %d values", len(values))
	}
	m := NewSparse(cols, int(indptr[rows]))
	for i := range rows {
		for at := indptr[i]; at < indptr[i+1]; at++ {
			if indices[at] < 0 || int(indices[at]) >= cols {
				return nil, fmt.Errorf("indices[%d] is %d, which is out of the range from 0 to %d", at, indices[at], cols-1)
			}
			m.Append(int32(indices[at]), values[at])
		}
		m.EndRow()
	}
	return m, nil
}

// WellFormed reports whether the parts of a sparse matrix fit together.
func (m *Dense) WellFormed() bool {
	s := m.Sparse
	checked, err := FromCSR(m.Rows, m.Cols, s.Starts, s.Columns, slices.Repeat([]float64{1}, len(m.Data)))
	return err == nil && slices.Equal(checked.Sparse.Columns, s.Columns) && (s.ColumnFill == nil || len(s.ColumnFill) == m.Cols)
}

func accumulate(counts []int32) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// Fill returns the value that a cell has unless it is listed.
func (s *Sparse) Fill(row int, column int32) float64 {
	switch {
	case s.RowFill != nil:
		return s.RowFill[row] * s.ColumnFactor(column)
	case s.ColumnFill != nil:
		return s.ColumnFill[column]
	}
	return 0
}

// ColumnFactor returns what RowFill is multiplied by in a column.
func (s *Sparse) ColumnFactor(column int32) float64 {
	if s.ColumnFill == nil {
		return 1
	}
	return s.ColumnFill[column]
}

// Stored returns the part of Data that belongs to row i: all its cells, or those that are listed.
func (m *Dense) Stored(i int) []float64 {
	if m.Sparse == nil {
		return m.Row(i)
	}
	return m.Data[m.Sparse.Starts[i]:m.Sparse.Starts[i+1]]
}

// Listed returns the columns and values that row i of a sparse matrix lists.
func (m *Dense) Listed(i int) (columns []int32, values []float64) {
	from, to := m.Sparse.Starts[i], m.Sparse.Starts[i+1]
	return m.Sparse.Columns[from:to], m.Data[from:to]
}

// Place returns the row and column of Data[at].
func (m *Dense) Place(at int) (i, j int) {
	if m.Sparse == nil {
		return at / m.Cols, at % m.Cols
	}
	after, _ := slices.BinarySearch(m.Sparse.Starts, int32(at+1))
	return after - 1, int(m.Sparse.Columns[at])
}

// Lookup is At for a matrix that may be sparse or narrow.
func (m *Dense) Lookup(i, j int) float64 {
	switch {
	case m.floats != nil:
		return float64(m.floats[i*m.Cols+j])
	case m.bytes != nil:
		return float64(m.bytes[i*m.Cols+j])
	case m.Sparse == nil:
		return m.At(i, j)
	}
	columns, values := m.Listed(i)
	if at, listed := slices.BinarySearch(columns, int32(j)); listed {
		return values[at]
	}
	return m.Sparse.Fill(i, int32(j))
}

// ColumnCounts returns the number of cells that each column of a sparse matrix lists.
func (m *Dense) ColumnCounts() []int32 {
	counts := make([]int32, m.Cols)
	for _, column := range m.Sparse.Columns {
		counts[column]++
	}
	return counts
}

// Transposed returns a sparse matrix with rows and columns exchanged.
func (m *Dense) Transposed() *Dense {
	s := &Sparse{Starts: append([]int32{0}, m.ColumnCounts()...), Columns: make([]int32, len(m.Data)), ColumnFill: m.Sparse.RowFill, RowFill: m.Sparse.ColumnFill}
	accumulate(s.Starts)
	next, data := slices.Clone(s.Starts), make([]float64, len(m.Data))
	for i := range m.Rows {
		columns, values := m.Listed(i)
		for at, column := range columns {
			s.Columns[next[column]], data[next[column]] = int32(i), values[at]
			next[column]++
		}
	}
	return &Dense{Rows: m.Cols, Cols: m.Rows, Data: data, Sparse: s}
}

// Expanded returns m with every cell written out, which is m itself unless it is sparse.
// The caller's message says what needs that before the error, and gives a way out after it.
func (m *Dense) Expanded() (*Dense, error) {
	if m.Sparse == nil {
		return m, nil
	}
	const textBytes = 4 // The least that a listed cell takes in a file, which is held to the same limit.
	if cells := m.Rows * m.Cols; cells > limits.Cells || 8*cells > limits.Tabulated(textBytes*len(m.Data)) {
		return nil, fmt.Errorf("%d sparse rows of %d columns would take %.1f GiB with every cell written out", m.Rows, m.Cols, float64(cells)/(1<<27))
	}
	return m.WrittenOut(), nil
}

// ExpandedFor is Expanded with a whole message, which names what needs dense rows.
func (m *Dense) ExpandedFor(what string) (*Dense, error) {
	expanded, err := m.Expanded()
	if err != nil {
		return nil, fmt.Errorf("%s needs dense rows, but %w; do without it, or use fewer rows or columns", what, err)
	}
	return expanded, nil
}

// WrittenOut is Expanded for a sparse matrix whose size the caller has checked.
func (m *Dense) WrittenOut() *Dense {
	expanded := New(m.Rows, m.Cols)
	for i := range m.Rows {
		row := expanded.Row(i)
		copy(row, m.Sparse.ColumnFill)
		for j := 0; m.Sparse.RowFill != nil && j < len(row); j++ {
			row[j] = m.Sparse.Fill(i, int32(j))
		}
		columns, values := m.Listed(i)
		for at, column := range columns {
			row[column] = values[at]
		}
	}
	return expanded
}

// Compressed returns m in sparse form, with the given ColumnFill. A sparse m must have that
// fill already, and is returned as it is.
func (m *Dense) Compressed(fill []float64) *Dense {
	if m.Sparse != nil {
		return m
	}
	compressed := NewSparse(m.Cols, 0)
	compressed.Sparse.ColumnFill = fill
	row := make([]float64, m.Cols)
	for i := range m.Rows {
		m.CopyRows(row, i)
		for j, value := range row {
			if value != compressed.Sparse.Fill(i, int32(j)) {
				compressed.Append(int32(j), value)
			}
		}
		compressed.EndRow()
	}
	return compressed
}

// Mapped returns a sparse matrix with a function of its column applied to every cell, listed
// or not. m has no RowFill.
func (m *Dense) Mapped(apply func(column int32, x float64) float64) *Dense {
	mapped, fill := NewSparse(m.Cols, len(m.Data)), make([]float64, m.Cols)
	for j := range int32(m.Cols) {
		if fill[j] = apply(j, m.Sparse.Fill(0, j)); fill[j] != 0 {
			mapped.Sparse.ColumnFill = fill
		}
	}
	for i := range m.Rows {
		columns, values := m.Listed(i)
		for at, j := range columns {
			mapped.Append(j, apply(j, values[at]))
		}
		mapped.EndRow()
	}
	return mapped
}

func selectSparseRows[I int | int32](m *Dense, rows []I) *Dense {
	cells := 0
	for _, row := range rows {
		cells += len(m.Stored(int(row)))
	}
	selected := NewSparse(m.Cols, cells)
	s := selected.Sparse
	selected.Rows, s.ColumnFill, s.RowFill = len(rows), m.Sparse.ColumnFill, pick(m.Sparse.RowFill, rows)
	for _, row := range rows {
		columns, values := m.Listed(int(row))
		s.Columns, selected.Data = append(s.Columns, columns...), append(selected.Data, values...)
		s.Starts = append(s.Starts, int32(len(s.Columns)))
	}
	return selected
}

func pick[I int | int32](fill []float64, places []I) []float64 {
	if fill == nil {
		return nil
	}
	picked := make([]float64, len(places))
	for i, place := range places {
		picked[i] = fill[place]
	}
	return picked
}
