// Command eigen generates the kernels that apply reflectors to a strip of rows.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

// rowBytes is the length of a strip's row: 48 cells, which twelve AVX2 registers hold.
const rowBytes = 48 * 8

func main() { vector.Generate(combine, addOuter, dots) }

// A kernel keeps the argument row in registers while it walks down the strip.
type kernel struct {
	*vector.Function
	row                          []reg.VecPhysical
	strip, stride, column, rowAt reg.Register
}

func begin(isa vector.ISA, name string) kernel {
	k := kernel{Function: vector.Begin(isa, name, "func(strip *float64, stride, rows int, column, row *float64)")}
	k.strip, k.stride, k.column, k.rowAt = vector.Param("strip"), vector.Param("stride"), vector.Param("column"), vector.Param("row")
	SHLQ(Imm(3), k.stride)
	k.row = k.Vectors(rowBytes / isa.Bytes)
	k.Load(VMOVUPD, k.rowAt, k.row)
	return k
}

func (k kernel) cells(j int) Mem { return vector.At(k.strip, j*k.Bytes) }

func (k kernel) eachRow(body func()) {
	vector.Repeat("nextRow", vector.Param("rows"), func() {
		body()
		ADDQ(k.stride, k.strip)
		vector.Advance(k.column, 8)
	})
}

func combine(isa vector.ISA) {
	k := begin(isa, "combine")
	weight := k.Vector()
	k.eachRow(func() {
		VBROADCASTSD(vector.At(k.column, 0), weight)
		for j, sum := range k.row {
			VFMADD231PD(k.cells(j), weight, sum)
		}
	})
	k.Store(VMOVUPD, k.rowAt, k.row)
	k.End()
}

func addOuter(isa vector.ISA) {
	k := begin(isa, "addOuter")
	weight, sum := k.Vector(), k.Vector()
	k.eachRow(func() {
		VBROADCASTSD(vector.At(k.column, 0), weight)
		for j, v := range k.row {
			VMOVUPD(k.cells(j), sum)
			VFMADD231PD(v, weight, sum)
			VMOVUPD(sum, k.cells(j))
		}
	})
	k.End()
}

// dots keeps eight partial sums, and then adds their halves until one number is left.
func dots(isa vector.ISA) {
	k := begin(isa, "dots")
	both := k.Vectors(2)
	low, high, partials := both[0], both[1], both[:64/isa.Bytes]
	k.eachRow(func() {
		for j, v := range k.row {
			if j < len(partials) {
				VMULPD(k.cells(j), v, partials[j])
			} else {
				VFMADD231PD(k.cells(j), v, partials[j%len(partials)])
			}
		}
		if isa.Wide() {
			VEXTRACTF64X4(Imm(1), low, high.AsY())
		}
		VADDPD(high.AsY(), low.AsY(), low.AsY())
		VEXTRACTF128(Imm(1), low.AsY(), high.AsX())
		VADDPD(high.AsX(), low.AsX(), low.AsX())
		VUNPCKHPD(low.AsX(), low.AsX(), high.AsX())
		VADDSD(high.AsX(), low.AsX(), low.AsX())
		VMOVSD(low.AsX(), vector.At(k.column, 0))
	})
	k.End()
}
