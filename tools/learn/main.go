// Command learn generates the kernels of internal/analysis/learn. They match their Go
// twins bit for bit. Rows are short, so AVX-512 would gain nothing over AVX2.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/vector"
)

const lanes = 8

func main() {
	vector.Generate(func(isa vector.ISA) {
		if isa.Wide() {
			return
		}
		for _, name := range []string{"Absolute", "Squared"} {
			distances(isa, name)
			pull(isa, name)
		}
	})
}

// begin starts a kernel, and returns a register with the sign bit of every lane set.
func begin(isa vector.ISA, name, signature string) (f *vector.Function, sign reg.VecPhysical) {
	f = vector.Begin(isa, name, signature)
	sign = f.Vector()
	build.VPCMPEQD(sign, sign, sign)
	build.VPSLLD(operand.U8(31), sign, sign)
	return f, sign
}

// eachVector emits a loop over the vectors of a row.
func eachVector(rowBytes reg.Register, body func(at func(reg.Register) operand.Mem)) {
	offset := build.GP64()
	build.XORQ(offset, offset)
	build.Label("vectors")
	body(func(base reg.Register) operand.Mem { return operand.Mem{Base: base, Index: offset, Scale: 1} })
	vector.Advance(offset, 4*lanes)
	build.CMPQ(offset, rowBytes)
	build.JL(operand.LabelRef("vectors"))
}

// rowOffset returns where the i-th listed row starts.
func rowOffset(others reg.Register, i int, rowBytes reg.Register) reg.Register {
	offset := build.GP64()
	build.MOVLQSX(vector.At(others, 4*i), offset)
	build.IMULQ(rowBytes, offset)
	return offset
}

func distances(isa vector.ISA, name string) {
	f, sign := begin(isa, "distances"+name, "func(dst, own, cells *float32, others *int32, batches, rowBytes int)")
	dst, own, others, rowBytes := vector.Param("dst"), vector.Param("own"), vector.Param("others"), vector.Param("rowBytes")
	sums, mine, gap := f.Vectors(lanes), f.Vector(), f.Vector()
	cells, _ := build.Param("cells").Resolve()
	batches, _ := build.Param("batches").Resolve()
	vector.Repeat("batch", batches.Addr, func() {
		rows := make([]reg.Register, lanes)
		for i, sum := range sums {
			rows[i] = rowOffset(others, i, rowBytes)
			build.ADDQ(cells.Addr, rows[i])
			build.VXORPS(sum, sum, sum)
		}
		eachVector(rowBytes, func(at func(reg.Register) operand.Mem) {
			build.VMOVUPS(at(own), mine)
			for i, sum := range sums {
				build.VSUBPS(at(rows[i]), mine, gap)
				if name == "Absolute" {
					build.VANDNPS(gap, sign, gap)
				} else {
					build.VMULPS(gap, gap, gap)
				}
				build.VADDPS(gap, sum, sum)
			}
		})
		for i := 0; i < lanes; i += 2 {
			build.VHADDPS(sums[i+1], sums[i], sums[i])
		}
		build.VHADDPS(sums[2], sums[0], sums[0])
		build.VHADDPS(sums[6], sums[4], sums[4])
		build.VPERM2F128(operand.U8(0x20), sums[4], sums[0], mine)
		build.VPERM2F128(operand.U8(0x31), sums[4], sums[0], gap)
		build.VADDPS(gap, mine, mine)
		build.VMOVUPS(mine, vector.At(dst, 0))
		vector.Advance(dst, 4*lanes)
		vector.Advance(others, 4*lanes)
	})
	f.End()
}

func pull(isa vector.ISA, name string) {
	f, sign := begin(isa, "pull"+name, "func(ownSlopes, slopes, own, cells, forces *float32, others *int32, count, rowBytes int)")
	ownSlopes, slopes, own, cells := vector.Param("ownSlopes"), vector.Param("slopes"), vector.Param("own"), vector.Param("cells")
	forces, others, rowBytes := vector.Param("forces"), vector.Param("others"), vector.Param("rowBytes")
	force, gap, other, zero := f.Vector(), f.Vector(), f.Vector(), f.Vector()
	build.VXORPS(zero, zero, zero)
	vector.Repeat("pair", vector.Param("count"), func() {
		row := rowOffset(others, 0, rowBytes)
		rowSlopes := vector.Copy(row)
		build.ADDQ(cells, row)
		build.ADDQ(slopes, rowSlopes)
		build.VBROADCASTSS(vector.At(forces, 0), force)
		eachVector(rowBytes, func(at func(reg.Register) operand.Mem) {
			build.VMOVUPS(at(own), gap)
			build.VSUBPS(at(row), gap, gap)
			if name == "Absolute" {
				const notEqual = 4
				build.VCMPPS(operand.U8(notEqual), zero, gap, other)
				build.VANDPS(sign, gap, gap)
				build.VXORPS(force, gap, gap)
				build.VANDPS(other, gap, gap)
			} else {
				build.VMULPS(force, gap, gap)
			}
			build.VADDPS(at(ownSlopes), gap, other)
			build.VMOVUPS(other, at(ownSlopes))
			build.VMOVUPS(at(rowSlopes), other)
			build.VSUBPS(gap, other, other)
			build.VMOVUPS(other, at(rowSlopes))
		})
		vector.Advance(forces, 4)
		vector.Advance(others, 4)
	})
	f.End()
}
