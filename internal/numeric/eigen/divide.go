package eigen

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// A tridiagonal matrix is solved in place, by Cuppen's divide and conquer. In a
// solved range, diagonal holds the eigenvalues, in no order, and first and last
// the two end cells of their eigenvectors: all that a merge needs of them.
type tridiagonal struct {
	diagonal, beside []float64
	first, last      []float64
}

func newTridiagonal(n int) *tridiagonal {
	return &tridiagonal{make([]float64, n), make([]float64, n), slices.Repeat([]float64{1}, n), slices.Repeat([]float64{1}, n)}
}

// A merge holds a range's eigenvectors in terms of those of its halves: plane
// rotations, and then the eigenvectors of a secular equation among the slots that
// stay coupled. It is nil for one row.
type merge struct {
	halves    [2]*merge
	size      int
	rotations []rotation
	coupled   []int
	secular
}

type rotation struct {
	i, j     int
	cos, sin float64
}

func (r rotation) turn(x, y float64) (float64, float64) { return r.cos*x - r.sin*y, r.sin*x + r.cos*y }

// eachHalf calls work with 0 and 1, on two threads if the range is worth it.
func eachHalf(ctx context.Context, size int, work func(half int)) {
	if size > 128 {
		parallel.For(ctx, 2, work)
		return
	}
	work(0)
	work(1)
}

// solve writes the range as its two halves plus rho zzᵀ, and solves those first.
func (t *tridiagonal) solve(ctx context.Context, from, to int) *merge {
	if to-from < 2 {
		return nil
	}
	m, middle := &merge{size: to - from}, (from+to)/2
	link := t.beside[middle-1]
	t.diagonal[middle-1] -= math.Abs(link)
	t.diagonal[middle] -= math.Abs(link)
	cuts := [...]int{from, middle, to}
	eachHalf(ctx, m.size, func(half int) { m.halves[half] = t.solve(ctx, cuts[half], cuts[half+1]) })
	if ctx.Err() != nil {
		return nil
	}
	z := slices.Concat(t.last[from:middle], t.first[middle:to])
	floats.Scale(math.Copysign(1, link), z[middle-from:])
	clear(t.last[from:middle])
	clear(t.first[middle:to])

	rho := math.Abs(link)
	m.deflate(t.diagonal[from:to], z, rho, from)
	for _, r := range m.rotations {
		t.first[r.i], t.first[r.j] = r.turn(t.first[r.i], t.first[r.j])
		t.last[r.i], t.last[r.j] = r.turn(t.last[r.i], t.last[r.j])
	}
	k := len(m.coupled)
	poles, kept, first, last := make([]float64, k), make([]float64, k), make([]float64, k), make([]float64, k)
	for i, slot := range m.coupled {
		poles[i], kept[i], first[i], last[i] = t.diagonal[slot], z[slot-from], t.first[slot], t.last[slot]
	}
	m.secular = solveSecular(ctx, poles, kept, rho)
	parallel.Ranges(ctx, k, rootsAtOnce, func(start, end int) {
		vector := make([]float64, k)
		for i := start; i < end; i++ {
			m.vector(vector, i)
			var firstCell, lastCell float64
			for j, x := range vector {
				firstCell += x * first[j]
				lastCell += x * last[j]
			}
			slot := m.coupled[i]
			t.diagonal[slot], t.first[slot], t.last[slot] = m.roots[i].pole+m.roots[i].offset, firstCell, lastCell
		}
	})
	return m
}

// deflate sets aside the eigenvalues that rho zzᵀ does not move: those with a tiny
// z, and one of each close pair once a rotation has made its z zero. The rest are
// coupled, in strictly rising order. values starts at slot base.
func (m *merge) deflate(values, z []float64, rho float64, base int) {
	order := ascending(values)
	tolerance := 4 * epsilon * max(-values[order[0]], values[order[len(order)-1]], rho, negligible)
	for _, j := range order {
		if rho*math.Abs(z[j]) <= tolerance {
			continue
		}
		if count := len(m.coupled); count > 0 {
			i := m.coupled[count-1] - base
			length, gap := math.Sqrt(z[i]*z[i]+z[j]*z[j]), values[j]-values[i]
			if cos, sin := z[j]/length, z[i]/length; math.Abs(gap*cos*sin) <= tolerance {
				m.rotations = append(m.rotations, rotation{base + i, base + j, cos, sin})
				values[i], values[j], z[j] = values[i]+sin*sin*gap, values[j]-sin*sin*gap, length
				m.coupled = m.coupled[:count-1]
			}
		}
		m.coupled = append(m.coupled, base+j)
	}
}

// undo takes the first columns of z from the range's eigenvectors as a basis to
// the plain one. It stops early if ctx ends.
func (m *merge) undo(ctx context.Context, z *matrix.Dense, columns int) {
	if m == nil || m.mix(ctx, z, columns) != nil {
		return
	}
	for _, r := range slices.Backward(m.rotations) {
		x, y := z.Row(r.i)[:columns], z.Row(r.j)[:columns]
		for c := range x {
			y[c], x[c] = r.turn(y[c], x[c])
		}
	}
	eachHalf(ctx, m.size, func(half int) { m.halves[half].undo(ctx, z, columns) })
}

// mix multiplies the coupled rows of z by the secular equation's eigenvectors,
// which it makes a few at a time.
func (m *merge) mix(ctx context.Context, z *matrix.Dense, columns int) error {
	var used []int
	for i, slot := range m.coupled {
		if slices.ContainsFunc(z.Row(slot)[:columns], func(x float64) bool { return x != 0 }) {
			used = append(used, i)
		}
	}
	k, batch := len(m.coupled), min(len(used), 256)
	if batch == 0 {
		return nil
	}
	mixed, vectors, weights := matrix.New(k, columns), matrix.New(batch, k), matrix.New(batch, columns)
	for roots := range slices.Chunk(used, batch) {
		parallel.Ranges(ctx, len(roots), rootsAtOnce, func(from, to int) {
			for i := from; i < to; i++ {
				m.vector(vectors.Row(i), roots[i])
				copy(weights.Row(i), z.Row(m.coupled[roots[i]]))
			}
		})
		err := linalg.AddProduct(ctx, linalg.Of(mixed), linalg.Of(vectors).RowRange(0, len(roots)).T(), linalg.Of(weights).RowRange(0, len(roots)))
		if err != nil {
			return err
		}
	}
	for i, slot := range m.coupled {
		copy(z.Row(slot), mixed.Row(i))
	}
	return nil
}
