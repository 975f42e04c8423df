package matrix

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"whichnorm/internal/sys/packed"
	"whichnorm/internal/sys/parallel"
)

//go:generate go run -C ../../../tools ./matrix -out ../internal/numeric/matrix/generated_amd64.s -stubs ../internal/numeric/matrix/generated_amd64.go -pkg matrix

// Number is a type in which a matrix can hold its cells.
type Number interface{ float64 | float32 | uint8 }

// Borrow returns a matrix over the caller's cells. Unless they are float64 it is narrow:
// it has no Data, and is read through Lookup, Column, Bounds, CopyRows, SelectRows, Clone
// or Wide. Only code that says that it takes a narrow matrix may be given one.
func Borrow[T Number](rows, cols int, cells []T) *Dense {
	m := &Dense{Rows: rows, Cols: cols}
	switch cells := any(cells).(type) {
	case []float64:
		m.Data = cells
	case []float32:
		m.floats = cells
	case []uint8:
		m.bytes = cells
	}
	return m
}

// A derivation makes each row from that of another matrix.
type derivation struct {
	from            *Dense
	change, roughly func(row []float64)
}

// Derive returns a narrow matrix that holds no cells: each row is one of the dense m, which
// change rewrites whenever it is read. roughly is a quicker change that may differ by
// rounding. Only CopyRows, SelectRows, Clone and Wide read the result.
func (m *Dense) Derive(change, roughly func(row []float64)) *Dense {
	return &Dense{Rows: m.Rows, Cols: m.Cols, derived: &derivation{m, change, roughly}}
}

// Roughly returns m, or one that is quicker to read and differs from it only by rounding.
func (m *Dense) Roughly() *Dense {
	if d := m.derived; d != nil {
		return d.from.Derive(d.roughly, d.roughly)
	}
	return m
}

// Derived reports whether m came from Derive.
func (m *Dense) Derived() bool { return m.derived != nil }

// Narrow reports whether the cells are held in less memory than float64 takes.
func (m *Dense) Narrow() bool { return m.floats != nil || m.bytes != nil || m.Derived() }

// Cells returns the number of cells that m holds, in whichever type.
func (m *Dense) Cells() int { return len(m.Data) + len(m.floats) + len(m.bytes) }

// Wide returns m, or a float64 copy if it is narrow.
func (m *Dense) Wide(ctx context.Context) *Dense {
	if m == nil || !m.Narrow() {
		return m
	}
	wide := New(m.Rows, m.Cols)
	parallel.Ranges(ctx, m.Rows, 1+(1<<16)/m.Cols, func(from, to int) { m.CopyRows(wide.RowRange(from, to).Data, from) })
	return wide
}

// CopyRows fills dst with the cells from the start of a row on.
func (m *Dense) CopyRows(dst []float64, row int) {
	switch first := row * m.Cols; {
	case m.derived != nil:
		m.derived.from.CopyRows(dst, row)
		for own := range slices.Chunk(dst, m.Cols) {
			m.derived.change(own)
		}
	case m.floats != nil:
		widen(dst, m.floats[first:][:len(dst)], widenFloats)
	case m.bytes != nil:
		widen(dst, m.bytes[first:][:len(dst)], widenBytes)
	default:
		copy(dst, m.Data[first:][:len(dst)])
	}
}

// The vector kernels, or nil.
var (
	widenFloats  func(to *float64, from *float32, sixteens int)
	widenBytes   func(to *float64, from *uint8, sixteens int)
	encloseFours func(low, high, cells *float64, fours int)
)

func widen[T Number](to []float64, from []T, kernel func(*float64, *T, int)) {
	done := 0
	if kernel != nil && len(from) >= 16 {
		kernel(&to[0], &from[0], len(from)/16)
		done = len(from) / 16 * 16
	}
	for i := done; i < len(from); i++ {
		to[i] = float64(from[i])
	}
}

// FirstNonFinite returns the place, counted along the rows, of the first cell that is
// NaN or infinite, or -1. m may be narrow.
func (m *Dense) FirstNonFinite(ctx context.Context) int {
	if m.Finite {
		return -1
	}
	if m.floats != nil {
		return firstNonFinite(ctx, m.floats, 0x7f800000_7f800000)
	}
	return firstNonFinite(ctx, m.Data, 0x7ff00000_00000000)
}

// firstNonFinite takes the bits of the exponents in eight bytes of cells.
func firstNonFinite[T float32 | float64](ctx context.Context, cells []T, exponents uint64) int {
	const piece = 1 << 17
	firsts := slices.Repeat([]int{math.MaxInt}, len(cells)/piece+1)
	parallel.Ranges(ctx, len(cells), piece, func(from, to int) {
		// Adding 1 to an exponent carries out of it only if all its bits are set.
		ones, carries, rest := exponents&^(exponents<<1), uint64(0), packed.Bytes(cells[from:to])
		raised := func(b []byte) uint64 { return binary.LittleEndian.Uint64(b)&exponents + ones }
		for ; len(rest) >= 32; rest = rest[32:] {
			carries |= raised(rest) | raised(rest[8:]) | raised(rest[16:]) | raised(rest[24:])
		}
		if carries&^exponents != 0 || len(rest) > 0 {
			if at := slices.IndexFunc(cells[from:to], func(cell T) bool { return cell-cell != 0 }); at >= 0 {
				firsts[from/piece] = from + at
			}
		}
	})
	if first := slices.Min(firsts); first < len(cells) {
		return first
	}
	return -1
}
