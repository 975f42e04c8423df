// Package term emits g^p in float32. It is the generators' half of internal/search/term.
package term

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// A Kind is a way to compute g^p.
type Kind int

// The kinds, in the order of internal/search/term.
const (
	Root Kind = iota
	One
	Two
	Four
	Ten
	Max
	Power
)

// String returns the kind's part of a kernel's name.
func (k Kind) String() string {
	return [...]string{"Root", "One", "Two", "Four", "Ten", "Max", "Power"}[k]
}

// NeedsSquare reports whether Half reads the gap's square.
func (k Kind) NeedsSquare() bool { return k == Four || k == Ten }

// Half returns a register that holds ±g^(p/2), for p = 2, 4 or 10. The last squaring is
// left to the caller, who may fuse it with an addition.
func (k Kind) Half(gap, square, scratch reg.VecPhysical) reg.VecPhysical {
	switch k {
	case Two:
		return gap
	case Four:
		return square
	}
	build.VMULPS(square, square, scratch)
	build.VMULPS(gap, scratch, scratch)
	return scratch
}

// TableBytes is the size of a Table in memory.
const TableBytes = 14 * vector.ConstantBytes

// A Table holds the fields of internal/search/term's Table, and matches its methods bit for bit.
type Table struct {
	high, low, top, floor, mantissa, one, centre operand.Op
	series                                       [7]operand.Op
}

// LoadTable gives the function's remaining registers to the table at pointer.
func LoadTable(f *vector.Function, pointer reg.Register) (t Table) {
	fields := []*operand.Op{&t.high, &t.low, &t.top, &t.floor, &t.mantissa, &t.one, &t.centre}
	for i := range t.series {
		fields = append(fields, &t.series[i])
	}
	for i, field := range fields {
		*field = f.Constant(vector.At(pointer, i*vector.ConstantBytes))
	}
	return t
}

// Raise replaces x by x^p from a gap table. u and v are scratch.
func (t Table) Raise(x, u, v reg.VecPhysical) {
	build.VPMAXSD(t.floor, x, x)
	t.inWindow(x, u, v)
}

// Root replaces x by x^p from a root table. top, u and v are scratch.
func (t Table) Root(x, top, u, v reg.VecPhysical) {
	build.VPSRLD(operand.U8(29), x, top)
	build.VPERMPS(t.top, top, top)
	build.VXORPS(u, u, u) // The sign of 0 - x, as integers, masks the root of 0.
	build.VPSUBD(x, u, u)
	build.VPSRAD(operand.U8(31), u, u)
	build.VANDPS(u, top, top)
	t.inWindow(x, u, v)
	build.VMULPS(top, x, x)
}

func (t Table) inWindow(x, scale, sum reg.VecPhysical) {
	build.VPSRLD(operand.U8(26), x, scale)
	build.VPSRLD(operand.U8(23), x, sum)
	build.VPERMPS(t.high, scale, scale)
	build.VPERMPS(t.low, sum, sum)
	build.VMULPS(sum, scale, scale)
	build.VANDPS(t.mantissa, x, x)
	build.VORPS(t.one, x, x)
	build.VSUBPS(t.centre, x, x)
	build.VMULPS(t.series[len(t.series)-1], x, sum)
	for i := len(t.series) - 2; i > 0; i-- {
		build.VADDPS(t.series[i], sum, sum)
		build.VMULPS(x, sum, sum)
	}
	build.VADDPS(t.series[0], sum, sum)
	build.VMULPS(sum, scale, x)
}
