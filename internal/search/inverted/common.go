package inverted

import (
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../tools ./inverted -out ../internal/search/inverted/generated_amd64.s -stubs ../internal/search/inverted/generated_amd64.go -pkg inverted

// blockRows is the number of rows whose cells of one common column lie side by side.
const blockRows = 16

type commonKernel func(sums, starts, cells, query *float64, blocks, columns int, abs float64)

// commonKernels holds each path's vector kernels, by p.
var commonKernels [cpu.AVX512 + 1]map[float64]commonKernel

// common holds the columns that a third of the rows list, with every cell written out. A
// vector kernel sums those sooner than the index visits their rows. Without one there are none.
type common struct {
	kernel  commonKernel
	columns []int32
	cells   []float64 // By block of rows, then by column, then by row.
	starts  []float64 // For each row, minus the part of its own sum that lies in these columns.
}

func (x *Index) newCommon(p float64) common {
	padded := (x.rows.Rows + blockRows - 1) / blockRows * blockRows
	c := common{kernel: commonKernels[cpu.Best][p], starts: make([]float64, padded)}
	for j := 0; j < x.columns.Rows && c.kernel != nil; j++ {
		if 3*len(x.columns.Stored(j)) > x.rows.Rows {
			c.columns = append(c.columns, int32(j))
		}
	}
	c.cells = make([]float64, padded*len(c.columns))
	return c
}

// gather appends row i's cells in the common columns, and returns the sum of its terms there.
// A row's fill is taken off, as it is from the cells in the index.
func (c *common) gather(dst []float64, m *matrix.Dense, i int, terms []float64) (cells []float64, own float64) {
	columns, values := m.Listed(i)
	for _, column := range c.columns {
		cell := m.Sparse.Fill(i, column)
		if at, listed := slices.BinarySearch(columns, column); listed {
			cell, own = values[at], own+terms[at]
		}
		if m.Sparse.RowFill != nil {
			cell -= m.Sparse.Fill(i, column)
		}
		dst = append(dst, cell)
	}
	return dst, own
}

// place stores what gather gave for a row of the index.
func (c *common) place(row int, cells []float64, own float64) {
	block := c.cells[row/blockRows*blockRows*len(cells):]
	for j, cell := range cells {
		block[j*blockRows+row%blockRows] = cell
	}
	c.starts[row] = -own
}

// sum sets each row's sum to its start plus its terms with the query. sums has room for whole blocks.
func (c *common) sum(sums, query []float64) {
	if sums = sums[:len(c.starts)]; len(query) == 0 {
		clear(sums)
		return
	}
	c.kernel(&sums[0], &c.starts[0], &c.cells[0], &query[0], len(sums)/blockRows, len(query), math.Float64frombits(1<<63-1))
}
