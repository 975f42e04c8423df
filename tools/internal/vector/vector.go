// Package vector lets one description of a kernel serve AVX2, AVX-512 and NEON.
// Each kernel also has a portable twin in Go, which runs where there is no assembly,
// and under the build tag purego.
package vector

import (
	"flag"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/neon"
)

// ISA is an instruction set.
type ISA struct {
	Name      string
	Bytes     int // The width of a register.
	Registers int
}

// An Instruction emits itself with the given operands.
type Instruction = func(...operand.Op)

// ConstantBytes is the size of a constant in memory, which fills the widest register.
const ConstantBytes = 64

var arch = flag.String("arch", "amd64", "write kernels for amd64 or arm64")

var instructionSets = map[string][]ISA{"amd64": {{"AVX2", 32, 16}, {"AVX512", 64, 32}}, "arm64": {{"NEON", 16, 32}}}

// Generate writes the kernels of every instruction set of one architecture.
func Generate(kernels ...func(ISA)) {
	flag.Parse()
	build.ConstraintExpr(*arch + ",!purego")
	for _, isa := range instructionSets[*arch] {
		if isa.NEON() {
			pass.Compile = pass.Concat(pass.Compile, pass.FunctionPass(neon.Translate))
		}
		for _, kernel := range kernels {
			kernel(isa)
		}
	}
	build.Generate()
}

// Wide reports whether the set is AVX-512.
func (isa ISA) Wide() bool { return isa.Bytes == 64 }

// NEON reports whether the set is arm64's.
func (isa ISA) NEON() bool { return isa.Bytes == 16 }

// A Function is a kernel being written. It hands out physical registers,
// because avo's allocator may give AVX2 code the upper sixteen, which it lacks.
type Function struct {
	ISA
	used int
}

// Begin starts the function name + isa.Name.
func Begin(isa ISA, name, signature string) *Function {
	build.TEXT(name+isa.Name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	if isa.NEON() {
		return &Function{ISA: isa, used: neon.Scratch}
	}
	return &Function{ISA: isa}
}

// End returns from the function.
func (f *Function) End() {
	build.VZEROUPPER()
	build.RET()
}

// Vector returns an unused register.
func (f *Function) Vector() reg.VecPhysical {
	if f.used == f.Registers {
		panic("vector: out of registers")
	}
	f.used++
	spec := map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[f.Bytes]
	return reg.Vector.Lookup(reg.Index(f.used-1), spec).(reg.VecPhysical)
}

// Vectors returns n unused registers.
func (f *Function) Vectors(n int) []reg.VecPhysical {
	vectors := make([]reg.VecPhysical, n)
	for i := range vectors {
		vectors[i] = f.Vector()
	}
	return vectors
}

// Constant loads a full vector into a register while any is left, and otherwise
// leaves it in memory. Call it after taking all other registers.
func (f *Function) Constant(at operand.Mem) operand.Op {
	if f.used == f.Registers {
		return at
	}
	v := f.Vector()
	build.VMOVUPS(at, v)
	return v
}

// Narrow turns two registers of float64 into one of float32, which it leaves in low.
func (f *Function) Narrow(low, high reg.VecPhysical) {
	if f.Wide() {
		build.VCVTPD2PS(low, low.AsY())
		build.VCVTPD2PS(high, high.AsY())
		build.VINSERTF64X4(operand.U8(1), high.AsY(), low, low)
	} else {
		build.VCVTPD2PSY(low, low.AsX())
		build.VCVTPD2PSY(high, high.AsX())
		build.VINSERTF128(operand.U8(1), high.AsX(), low, low)
	}
}

// Widen undoes Narrow.
func (f *Function) Widen(low, high reg.VecPhysical) {
	if f.Wide() {
		build.VEXTRACTF64X4(operand.U8(1), low, high.AsY())
		build.VCVTPS2PD(low.AsY(), low)
		build.VCVTPS2PD(high.AsY(), high)
	} else {
		build.VEXTRACTF128(operand.U8(1), low, high.AsX())
		build.VCVTPS2PD(low.AsX(), low)
		build.VCVTPS2PD(high.AsX(), high)
	}
}

// Load fills vectors from consecutive memory, by the instruction move.
func (isa ISA) Load(move Instruction, pointer reg.Register, vectors []reg.VecPhysical) {
	for i, v := range vectors {
		move(At(pointer, i*isa.Bytes), v)
	}
}

// Store undoes Load.
func (isa ISA) Store(move Instruction, pointer reg.Register, vectors []reg.VecPhysical) {
	for i, v := range vectors {
		move(v, At(pointer, i*isa.Bytes))
	}
}

// Zero clears vectors by the instruction xor.
func Zero(xor Instruction, vectors ...reg.VecPhysical) {
	for _, v := range vectors {
		xor(v, v, v)
	}
}

// Fold joins the lanes of v, and stores them as the named float64 result.
func (f *Function) Fold(join Instruction, v, spare reg.VecPhysical, result string) {
	if f.Wide() {
		build.VEXTRACTF64X4(operand.U8(1), v, spare.AsY())
		join(spare.AsY(), v.AsY(), v.AsY())
	}
	build.VEXTRACTF128(operand.U8(1), v.AsY(), spare.AsX())
	join(spare.AsX(), v.AsX(), v.AsX())
	build.VPERMILPD(operand.U8(1), v.AsX(), spare.AsX())
	join(spare.AsX(), v.AsX(), v.AsX())
	build.VMOVSD(v.AsX(), address(build.Return(result)))
}

// Broadcast returns an unused register, filled with a float64 argument.
func (f *Function) Broadcast(name string) reg.VecPhysical {
	v := f.Vector()
	build.VBROADCASTSD(address(build.Param(name)), v)
	return v
}

func address(c gotypes.Component) operand.Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

// Param loads an integer or pointer argument.
func Param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// Copy returns a new register with r's value.
func Copy(r operand.Op) reg.Register {
	copied := build.GP64()
	build.MOVQ(r, copied)
	return copied
}

// At addresses memory at an offset from a pointer.
func At(pointer reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: offset}
}

// Advance moves a pointer by some bytes.
func Advance(pointer reg.Register, bytes int) { build.LEAQ(At(pointer, bytes), pointer) }

// Repeat emits a loop that runs body count times, and at least once.
func Repeat(label string, count operand.Op, body func()) {
	left := Copy(count)
	build.Label(label)
	body()
	build.DECQ(left)
	build.JG(operand.LabelRef(label))
}
