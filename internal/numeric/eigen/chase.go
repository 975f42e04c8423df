package eigen

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// chaseReflector returns the room for the reflector of a sweep that starts at row
// top. Its first cell holds tau in place of 1. A sweep's reflectors cover the rows
// after it once, so they just fill a row of the lower triangle.
func (d *Decomposition) chaseReflector(sweep, top int) []float64 {
	n := d.reflectors.Rows
	return d.reflectors.Row(n - 1 - sweep)[top-sweep-1:][:min(width, n-top)]
}

// chase reduces a band to a tridiagonal matrix, by Lang's method. Each sweep clears
// one column. That raises a bulge below the band, whose first column the next
// reflector clears, and so on to the last row; later sweeps meet the rest of it.
func (d *Decomposition) chase(ctx context.Context, b band) *tridiagonal {
	n := d.reflectors.Rows
	t := newTridiagonal(n)
	v, w := new(row), new(row)
	for sweep := 0; sweep < n && ctx.Err() == nil; sweep++ {
		t.diagonal[sweep] = b.at(sweep, sweep).cells[0]
		var tau, head float64
		for left, top := sweep, sweep+1; top < n; left, top = top, top+width {
			rows, block := min(width, n-top), b.at(top, left)
			if left > sweep { // The last reflector meets this block from the right.
				d.dots(block, w[:rows], v)
				floats.Scale(-tau, w[:rows])
				d.addOuter(block, w[:rows], v)
			}
			block.readColumn(v[:rows], 0)
			clear(v[rows:])
			tau, head = makeReflector(v[:rows])
			if left > sweep {
				d.reflect(block, v[:rows], tau, w)
				for i := range rows {
					block.cells[i*bandStride] = 0
				}
				block.cells[0] = head
			} else {
				t.beside[sweep] = head
			}
			d.reflectBothSides(b.at(top, top), rows, v, tau, w)
			stored := d.chaseReflector(sweep, top)
			copy(stored, v[:])
			stored[0] = tau
		}
	}
	return t
}

// reflectBothSides replaces a diagonal block A by HAH, for H = I - tau vvᵀ. It overwrites w.
func (k kernels) reflectBothSides(block strip, rows int, v *row, tau float64, w *row) {
	// The sweep before had the last row in another block, and left its mirror image stale.
	if rows == width {
		for i, x := range block.row(width - 1) {
			block.cells[i*block.stride+width-1] = x
		}
	}
	*w = row{}
	k.combine(block, v[:rows], w)
	quadratic := 0.0
	for i, x := range v {
		quadratic += x * w[i]
	}
	along := tau * tau * quadratic / 2
	for i, x := range v {
		w[i] = along*x - tau*w[i]
	}
	k.addOuter(block, v[:rows], w)
	k.addOuter(block, w[:rows], v)
}

// undoChase turns eigenvectors of the tridiagonal matrix, the columns of z, into
// those of the band. A reflector need only follow those of later sweeps that it
// overlaps, so a group of sweeps goes down z together while its rows are in cache.
func (d *Decomposition) undoChase(ctx context.Context, z *matrix.Dense) {
	n := z.Rows
	parallel.For(ctx, z.Cols/width, func(i int) {
		own := strip{make([]float64, n*width), width}
		shared := strip{z.Data[i*width:], z.Cols}
		for r := range n {
			*own.row(r) = *shared.row(r)
		}
		v, scratch := new(row), new(row)
		for end := n - 1; end > 0 && ctx.Err() == nil; end -= width {
			start := max(0, end-width)
			for offset := 1; start+offset < n; offset += width {
				for sweep := min(end, n-offset) - 1; sweep >= start; sweep-- {
					rows := copy(v[:], d.chaseReflector(sweep, sweep+offset))
					tau := v[0]
					v[0] = 1
					d.reflect(own.from(sweep+offset), v[:rows], tau, scratch)
				}
			}
		}
		for r := range n {
			*shared.row(r) = *own.row(r)
		}
	})
}
