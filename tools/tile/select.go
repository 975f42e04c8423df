package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"whichnorm/tools/internal/neon"
	"whichnorm/tools/internal/vector"
)

// A marker sets the bits of word, from shift up, whose value exceeds its limit. On NEON
// it must be given sixteen values in order, and marks them with the last.
type marker func(values, limits, scratch reg.VecPhysical, word reg.Register, shift int)

func newMarker(f *vector.Function) marker {
	var masks, places reg.VecPhysical
	if f.NEON() {
		masks, places = f.Vector(), f.Vector()
		neon.Literal(0x2222_00001111, 0x8888_00004444, places)
	}
	return func(values, limits, scratch reg.VecPhysical, word reg.Register, shift int) {
		bits := build.GP64()
		switch {
		case f.Wide():
			build.VPCMPGTD(limits, values, reg.K1)
			build.KMOVW(reg.K1, bits.As32())
		case !f.NEON():
			build.VPCMPGTD(limits, values, scratch)
			build.VMOVMSKPS(scratch, bits.As32())
		case shift%side == 0:
			build.VPCMPGTD(limits, values, masks)
			return
		default: // Each register leaves four bits in a lane, of which the lane keeps its own.
			build.VPCMPGTD(limits, values, scratch)
			neon.ShiftIn(shift%side).Emit(scratch, masks)
			if (shift+4)%side != 0 {
				return
			}
			build.VANDPS(places, masks, masks)
			neon.SumLanes.Emit(masks, masks)
			build.VMOVD(masks, bits.As32())
			shift -= shift % side
		}
		if shift > 0 {
			build.SHLQ(operand.U8(uint8(shift)), bits)
		}
		build.ORQ(bits, word)
	}
}

// hitKernel marks the values of a tile that are within the limit of their lane,
// or of their row. Most tiles have none, so it first looks for any, and
// stops there if hits is nil.
func hitKernel(isa vector.ISA, name string, byRow bool) {
	f := vector.Begin(isa, name, "func(values, limits *int32, hits *uint64) bool")
	values, limits, hits := vector.Param("values"), vector.Param("limits"), vector.Param("hits")
	parts := columnBytes / f.Bytes
	laneLimits, rowLimit, value, t, nothing := f.Vectors(parts), f.Vector(), f.Vector(), f.Vector(), f.Vector()
	excess, markBeyond := f.Vectors(4), newMarker(f)
	eachVector := func(visit func(i int, limit reg.VecPhysical)) {
		for i := range side * parts {
			limit := laneLimits[i%parts]
			if byRow {
				limit = rowLimit
				if i%parts == 0 {
					build.VPBROADCASTD(vector.At(limits, 4*(i/parts)), limit)
				}
			}
			visit(i, limit)
		}
	}
	if !byRow {
		f.Load(build.VMOVUPS, limits, laneLimits)
	}
	if f.Name == "AVX2" {
		markByPacking(f, values, hits, eachVector, excess)
		return
	}
	// The signs of limit - value all stay set where there is no hit.
	eachVector(func(i int, limit reg.VecPhysical) {
		if i < len(excess) {
			build.VPSUBD(vector.At(values, i*f.Bytes), limit, excess[i])
			return
		}
		build.VPSUBD(vector.At(values, i*f.Bytes), limit, t)
		build.VANDPS(t, excess[i%len(excess)], excess[i%len(excess)])
	})
	if !f.NEON() {
		build.VANDPS(excess[1], excess[0], excess[0])
		build.VANDPS(excess[3], excess[2], excess[2])
		build.VANDPS(excess[2], excess[0], excess[0])
		excess = excess[:1]
	}
	word, found := build.GP64(), build.GP8()
	build.XORQ(word, word)
	build.VXORPS(nothing, nothing, nothing)
	for i, signs := range excess {
		markBeyond(nothing, signs, t, word, i*f.Bytes/4)
	}
	build.CMPQ(word, operand.U32(1<<(len(excess)*f.Bytes/4)-1))
	build.SETNE(found)
	build.JE(operand.LabelRef("done"))
	build.TESTQ(hits, hits)
	build.JE(operand.LabelRef("done"))
	eachVector(func(i int, limit reg.VecPhysical) {
		bit := i * f.Bytes / 4
		if bit%64 == 0 {
			build.XORQ(word, word)
		}
		build.VMOVUPS(vector.At(values, i*f.Bytes), value)
		markBeyond(value, limit, t, word, bit%64)
		if (bit+f.Bytes/4)%64 == 0 {
			build.NOTQ(word)
			build.MOVQ(word, vector.At(hits, bit/64*8))
		}
	})
	build.Label("done")
	build.Store(found, build.ReturnIndex(0))
	f.End()
}

// markByPacking ends hitKernel on AVX2, where packing the masks of four registers into
// one makes marking as quick as looking.
func markByPacking(f *vector.Function, values, hits reg.Register, eachVector func(func(int, reg.VecPhysical)), masks []reg.VecPhysical) {
	const inOrder = operand.U8(0b11_01_10_00)
	words, all := make([]reg.GPVirtual, side*side/64), build.GP64()
	eachVector(func(i int, limit reg.VecPhysical) {
		build.VPSUBD(vector.At(values, i*f.Bytes), limit, masks[i%4])
		if i%4 < 3 {
			return
		}
		build.VPACKSSDW(masks[1], masks[0], masks[0])
		build.VPACKSSDW(masks[3], masks[2], masks[2])
		build.VPACKSSWB(masks[2], masks[0], masks[0])
		build.VPERMQ(inOrder, masks[0], masks[0])
		build.VPSHUFD(inOrder, masks[0], masks[0])
		signs := build.GP64()
		build.VPMOVMSKB(masks[0], signs.As32())
		if i%8 == 3 {
			words[i/8] = signs
			return
		}
		build.SHLQ(operand.U8(32), signs)
		build.ORQ(signs, words[i/8])
		build.NOTQ(words[i/8])
	})
	found := build.GP8()
	build.MOVQ(words[0], all)
	for _, word := range words[1:] {
		build.ORQ(word, all)
	}
	build.SETNE(found)
	build.TESTQ(hits, hits)
	build.JE(operand.LabelRef("done"))
	for i, word := range words {
		build.MOVQ(word, vector.At(hits, 8*i))
	}
	build.Label("done")
	build.Store(found, build.ReturnIndex(0))
	f.End()
}

// insertKernel puts entries into sorted lists without a search, by
// list[i] = min(list[i], max(list[i-1], entry)), and lowers the lists' limits.
// An offer is an entry and its list's number. Entries order as float64s do.
func insertKernel(isa vector.ISA) {
	f := vector.Begin(isa, "insert", "func(offers *uint64, count int, lists *uint64, width int, limits *int32, rank int, slack float32)")
	offers, lists, limits, rank := vector.Param("offers"), vector.Param("lists"), vector.Param("limits"), vector.Param("rank")
	listBytes := vector.Param("width")
	build.SHLQ(operand.U8(3), listBytes)
	entry, zero, t, slack, limit := f.Vector(), f.Vector(), f.Vector(), f.Vector().AsX(), f.Vector().AsX()
	build.VMOVSS(operand.NewParamAddr("slack", 48), slack)
	build.VXORPS(zero, zero, zero)
	vector.Repeat("offers", vector.Param("count"), func() {
		number := vector.Copy(vector.At(offers, 8))
		list, offset := vector.Copy(number), build.GP64()
		build.IMULQ(listBytes, list)
		build.ADDQ(lists, list)
		// Where ties abound, nearly every offer loses to the last entry by its row.
		build.CMPQ(vector.Copy(vector.At(offers, 0)), operand.Mem{Base: list, Index: listBytes, Scale: 1, Disp: -8})
		build.JGE(operand.LabelRef("next"))
		build.VBROADCASTSD(vector.At(offers, 0), entry)
		// From the last register down, so that each is read before the one below it is written.
		build.LEAQ(vector.At(listBytes, -f.Bytes), offset)
		at := operand.Mem{Base: list, Index: offset, Scale: 1}
		place := func(shifted operand.Op, at operand.Mem) {
			build.VMAXPD(shifted, entry, t)
			build.VMINPD(at, t, t)
			build.VMOVUPD(t, at)
		}
		build.TESTQ(offset, offset)
		build.JE(operand.LabelRef("first"))
		build.Label("entries")
		place(at.Offset(-8), at)
		build.SUBQ(operand.U8(uint8(f.Bytes)), offset)
		build.JG(operand.LabelRef("entries"))
		build.Label("first")
		build.VMOVUPD(vector.At(list, 0), t)
		if f.Wide() {
			build.VALIGNQ(operand.U8(7), zero, t, t)
		} else {
			build.VPERMPD(operand.U8(0b10_01_00_00), t, t)
			build.VBLENDPD(operand.U8(1), zero, t, t)
		}
		place(t, vector.At(list, 0))

		lowest, last, stored := build.GP32(), build.GP32(), operand.Mem{Base: limits, Index: number, Scale: 4}
		build.VMULSS(operand.Mem{Base: list, Index: rank, Scale: 8, Disp: -4}, slack, limit)
		build.VMOVD(limit, lowest)
		for _, other := range []operand.Mem{{Base: list, Index: listBytes, Scale: 1, Disp: -4}, stored} {
			build.MOVL(other, last)
			build.CMPL(last, lowest)
			build.CMOVLLT(last, lowest)
		}
		build.MOVL(lowest, stored)
		build.Label("next")
		vector.Advance(offers, 16)
	})
	f.End()
}

// prefetchKernel starts loading the first and last bytes of sixteen rows of a table.
func prefetchKernel(isa vector.ISA) {
	vector.Begin(isa, "prefetch", "func(table *byte, rowBytes int, rows *int32)")
	table, rowBytes, rows, row := vector.Param("table"), vector.Param("rowBytes"), vector.Param("rows"), build.GP64()
	vector.Repeat("rows", operand.U32(side), func() {
		build.MOVLQSX(vector.At(rows, 0), row)
		build.IMULQ(rowBytes, row)
		build.ADDQ(table, row)
		build.PREFETCHT0(vector.At(row, 0))
		build.PREFETCHT0(operand.Mem{Base: row, Index: rowBytes, Scale: 1, Disp: -1})
		vector.Advance(rows, 4)
	})
	build.RET()
}
