package linalg

import (
	"context"
	"sync"

	"whichnorm/internal/sys/parallel"
)

// The blocks fit the caches, as in Goto's algorithm: a panel of a stays in the
// first level, a block of b in the second and a strip of b in the third. Heights
// and widths are multiples of every kernel's tile. None of them changes a result.
const (
	blockDepth = 256
	blockRows  = 144
	blockCols  = 192
	stripCols  = 24 * blockCols
)

var buffers = sync.Pool{New: func() any { return new([]float64) }}

func borrow(size int) *[]float64 {
	buffer := buffers.Get().(*[]float64)
	if len(*buffer) < size {
		*buffer = make([]float64, size)
	}
	return buffer
}

// addBlocks adds ab to c, on all threads if shared and otherwise on this one.
func (m multiplier) addBlocks(ctx context.Context, c, a, b View, shared bool) {
	if c.Rows == 0 {
		return
	}
	ranges, height := serialRanges, blockRows
	if shared {
		ranges = parallel.Ranges
		height = min(height, roundUp(max(1, c.Rows/(4*parallel.Threads(ctx))), m.rows))
	}
	buffer := borrow(roundUp(min(stripCols, c.Cols), m.cols) * min(blockDepth, a.Cols))
	defer buffers.Put(buffer)
	strip := *buffer
	serialRanges(ctx, c.Cols, stripCols, func(left, right int) {
		rows := c.Rows
		if m.upperOnly {
			rows = right
		}
		for near := 0; near < a.Cols && ctx.Err() == nil; near += blockDepth {
			far := min(a.Cols, near+blockDepth)
			columns := b.RowRange(near, far).ColRange(left, right).T()
			ranges(ctx, columns.Rows, blockCols, func(from, to int) {
				columns.RowRange(from, to).pack(strip[from*columns.Cols:], m.cols)
			})
			ranges(ctx, rows, height, func(top, bottom int) {
				if ctx.Err() != nil {
					return
				}
				m.addBand(c.RowRange(top, bottom).ColRange(left, right), far-near, strip, top-left, func(panels []float64) {
					if m.symmetric {
						a.packSymmetric(panels, m.rows, top, bottom, near, far)
					} else {
						a.RowRange(top, bottom).ColRange(near, far).pack(panels, m.rows)
					}
				})
			})
		}
	})
}

// addBand adds to c the product of the panels that pack writes and a packed strip.
// The whole matrix's diagonal meets the band's first row in column diagonal.
func (m multiplier) addBand(c View, depth int, strip []float64, diagonal int, pack func(panels []float64)) {
	buffer := borrow(maxTile + roundUp(c.Rows, m.rows)*depth)
	defer buffers.Put(buffer)
	spare, panels := (*buffer)[:maxTile], (*buffer)[maxTile:]
	clear(spare)
	pack(panels)
	for left := 0; left < c.Cols; left += blockCols {
		for i := 0; i < c.Rows; i += m.rows {
			for j := left; j < min(c.Cols, left+blockCols); j += m.cols {
				if m.upperOnly && j+m.cols <= diagonal+i {
					continue
				}
				tile, x, y := c.data[i*c.rowStep+j:], panels[i*depth:][:m.rows*depth], strip[j*depth:][:m.cols*depth]
				if i+m.rows <= c.Rows && j+m.cols <= c.Cols {
					m.addTile(tile[:(m.rows-1)*c.rowStep+m.cols], c.rowStep, x, y, depth)
				} else {
					m.addEdge(tile, c.rowStep, min(m.rows, c.Rows-i), min(m.cols, c.Cols-j), x, y, depth, spare)
				}
			}
		}
	}
}

func serialRanges(_ context.Context, n, size int, work func(from, to int)) {
	for from := 0; from < n; from += size {
		work(from, min(n, from+size))
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
