package eigen

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
)

// A band holds the cells of a symmetric matrix from 2 widths left of the diagonal,
// which bulges reach, to 1 width right of it.
type band []float64

const bandStride = 3 * width

func newBand(n int) band { return make(band, (n+3)*(bandStride+1)) }

// at returns the strip whose first cell is (i, j).
func (b band) at(i, j int) strip { return strip{b[i*bandStride+j+2*width:], bandStride} }

func (b band) set(i, j int, x float64) { b.at(i, j).cells[0], b.at(j, i).cells[0] = x, x }

// reduceToBand clears all cells more than width from the diagonal, width rows at a time.
func (d *Decomposition) reduceToBand(ctx context.Context) (band, error) {
	a, n := d.reflectors, d.reflectors.Rows
	b := newBand(n)
	work := make([]float64, 4*width*max(0, n-width))
	for top := 0; top < n; top += width {
		next := min(n, top+width)
		for i := top; i < next; i++ {
			for j := i; j < next; j++ {
				b.set(i, j, a.At(i, j))
			}
		}
		if next == n {
			break
		}
		rest := n - next
		coupling := d.factorPanel(b, top, strip{work[:rest*width], width})
		d.couplings = append(d.couplings, coupling)
		if err := d.updateRest(ctx, top, coupling, &matrix.Dense{Rows: rest, Cols: 4 * width, Data: work[:4*width*rest]}); err != nil {
			return nil, err
		}
	}
	return b, ctx.Err()
}

// factorPanel takes the QR factors of the columns below the diagonal block at top.
// R joins the band, the rows of Vᵀ replace the panel's mirror image, and the result
// is the C of Q = I + VCVᵀ.
func (d *Decomposition) factorPanel(b band, top int, panel strip) *matrix.Dense {
	a, next := d.reflectors, top+width
	rest := a.Rows - next
	for i := range rest {
		strip{a.Data[top*a.Cols:], a.Cols}.readColumn(panel.row(i)[:], next+i)
	}
	coupling, products := matrix.New(width, width), new(row)
	for j := range width {
		stored := a.Row(top + j)[next:]
		clear(stored)
		for i := range min(j, rest) {
			b.set(next+i, top+j, panel.row(i)[j])
		}
		if j >= rest {
			continue
		}
		v, below := stored[j:], panel.from(j)
		below.readColumn(v, j)
		tau, head := makeReflector(v)
		b.set(next+j, top+j, head)
		// The earlier reflectors stand in the panel's first columns, so one pass
		// gives v's products with them and with the columns still to do.
		for i, x := range v {
			below.row(i)[j] = x
		}
		*products = row{}
		d.combine(below, v, products)
		floats.Scale(-tau, products[:])
		for i := range j {
			for l := i; l < j; l++ {
				coupling.Row(i)[j] += coupling.At(i, l) * products[l]
			}
		}
		coupling.Row(j)[j] = -tau
		clear(products[:j+1])
		d.addOuter(below, v, products)
	}
	return coupling
}

// blockReflector returns the V of the panel at top.
func (d *Decomposition) blockReflector(top int) linalg.View {
	return linalg.Of(d.reflectors).RowRange(top, top+width).ColRange(top+width, d.reflectors.Cols).T()
}

// updateRest replaces the matrix A below and right of the panel by QᵀAQ. With
// S = VC and W = AS + ½V(SᵀAS), that is A + VWᵀ + WVᵀ: one product of [V W] and [W V].
func (d *Decomposition) updateRest(ctx context.Context, top int, coupling, work *matrix.Dense) error {
	all, next := d.reflectors, top+width
	clear(work.Data)
	for i := range work.Rows { // work is [V W V S].
		cells := work.Row(i)
		strip{all.Data[top*all.Cols:], all.Cols}.readColumn(cells[:width], next+i)
		copy(cells[2*width:], cells[:width])
	}
	blocks := func(from, to int) linalg.View { return linalg.Of(work).ColRange(from*width, to*width) }
	v, w, s := blocks(0, 1), blocks(1, 2), blocks(3, 4)
	a := linalg.Of(all).RowRange(next, all.Rows).ColRange(next, all.Cols)
	inner := matrix.New(width, width)
	err := errors.Join(
		linalg.AddProduct(ctx, s, v, linalg.Of(coupling)),
		linalg.AddSymmetricProduct(ctx, w, a, s),
		linalg.AddProduct(ctx, linalg.Of(inner), s.T(), w))
	floats.Scale(0.5, inner.Data)
	if err != nil || linalg.AddProduct(ctx, w, v, linalg.Of(inner)) != nil {
		return ctx.Err()
	}
	return linalg.AddUpperProduct(ctx, a, blocks(0, 2), blocks(1, 3).T())
}

// undoBand turns eigenvectors of the band, the columns of z, into those of the matrix.
func (d *Decomposition) undoBand(ctx context.Context, z linalg.View) error {
	for i, coupling := range slices.Backward(d.couplings) {
		v, below := d.blockReflector(i*width), z.RowRange((i+1)*width, z.Rows)
		products, err := linalg.Product(ctx, v.T(), below)
		if err != nil {
			return err
		}
		weights, err := linalg.Product(ctx, linalg.Of(coupling), linalg.Of(products))
		if err != nil {
			return err
		}
		if err := linalg.AddProduct(ctx, below, v, linalg.Of(weights)); err != nil {
			return err
		}
	}
	return ctx.Err()
}
