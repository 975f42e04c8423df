package inverted

import (
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../tools ./inverted -out ../internal/search/inverted/generated_amd64.s -stubs ../internal/search/inverted/generated_amd64.go -pkg inverted

// blockRows is the number of rows whose cells of one common column lie side by side.
const blockRows = 32

type commonKernel func(sums, starts *float64, cells, query *float32, blocks, columns int, abs float64)

// commonKernels holds each path's vector kernels, by p.
var commonKernels [cpu.AVX512 + 1]map[float64]commonKernel

// common holds the columns that a fifth of the rows list, with every deviation written out in
// float32. A vector kernel sums those sooner than the index visits their rows.
type common struct {
	kernel  commonKernel
	columns []int32
	cells   []float32 // By block of rows, then by column, then by row.
	starts  []float64 // For each row, minus the part of its own sum that lies in these columns.
	// rounding bounds the kernel's error, as a share of both own sums.
	rounding float64
}

// fitsFloat32 reports whether a row with this own sum neither overflows in a kernel, nor
// loses more by underflow than by rounding.
func fitsFloat32(own float64) bool { return own < 0x1p50 && own > 0x1p-30 }

// newCommon returns no columns where there is no kernel.
func (x *Index) newCommon(p float64) common {
	padded := (x.rows.Rows + blockRows - 1) / blockRows * blockRows
	c := common{kernel: commonKernels[cpu.Best][p], starts: make([]float64, padded)}
	for j := 0; j < x.columns.Rows && c.kernel != nil; j++ {
		if 5*len(x.columns.Stored(j)) > x.rows.Rows {
			c.columns = append(c.columns, int32(j))
		}
	}
	c.cells = make([]float32, padded*len(c.columns))
	// Each addition rounds by 2^-24 of at most twice the own sums. A cell's rounding is as small,
	// but its root is not.
	if c.rounding = float64(len(c.columns)+8) * 0x1p-22; p < 1 {
		c.rounding += 0x1p-11
	}
	return c
}

// gather appends row i's deviations in the common columns, and returns the sum of its terms there.
func (c *common) gather(dst []float32, m *matrix.Dense, i int, terms []float64) (cells []float32, own float64) {
	columns, values := m.Listed(i)
	for _, column := range c.columns {
		deviation := 0.0
		if at, listed := slices.BinarySearch(columns, column); listed {
			deviation, own = values[at]-m.Sparse.Fill(i, column), own+terms[at]
		}
		dst = append(dst, float32(deviation))
	}
	return dst, own
}

// place stores what gather gave for a row of the index.
func (c *common) place(row int, cells []float32, own float64) {
	block := c.cells[row/blockRows*blockRows*len(cells):]
	for j, cell := range cells {
		block[j*blockRows+row%blockRows] = cell
	}
	c.starts[row] = -own
}

// sum sets the sums of a panel's rows, from first on, to their starts plus their terms with the query.
func (c *common) sum(sums *panel, first int, query []float32) {
	if len(query) == 0 {
		clear(sums[:min(panelRows, len(c.starts)-first)])
		return
	}
	const abs = 0x7fffffff7fffffff // Two masks of float32.
	blocks := min(panelRows, len(c.starts)-first) / blockRows
	c.kernel(&sums[0], &c.starts[first], &c.cells[first*len(c.columns)], &query[0], blocks, len(c.columns), math.Float64frombits(abs))
}
