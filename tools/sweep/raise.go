package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"whichnorm/tools/internal/term"
	"whichnorm/tools/internal/vector"
)

func raise(isa vector.ISA) {
	f := vector.Begin(isa, "raise", "func(terms *float32, a, b *float64, columns int, power *float32, squarings int)")
	terms, a, b := vector.Param("terms"), vector.Param("a"), vector.Param("b")
	power, squarings := vector.Param("power"), vector.Param("squarings")
	gaps, top, u, v := f.Vectors(rotations), f.Vector(), f.Vector(), f.Vector()
	table := term.LoadTable(f, power)
	afterTable := func(i int) operand.Op { return f.Constant(vector.At(power, term.TableBytes+i*vector.ConstantBytes)) }
	abs, least, greatest := afterTable(0), afterTable(1), afterTable(2)
	vector.Repeat("column", vector.Param("columns"), func() {
		for rotation, gap := range gaps {
			build.VMOVUPD(vector.At(a, 0), gap)
			build.VMOVUPD(vector.At(a, isa.Bytes), u)
			build.VSUBPD(vector.At(b, 8*rotation), gap, gap)
			build.VSUBPD(vector.At(b, isa.Bytes+8*rotation), u, u)
			f.Narrow(gap, u)
			build.VANDPS(abs, gap, gap)
		}
		for _, gap := range gaps {
			table.Root(gap, top, u, v)
			build.VPMAXSD(least, gap, gap)
			build.VPMINSD(greatest, gap, gap)
		}
		build.TESTQ(squarings, squarings)
		build.JZ(operand.LabelRef("store"))
		vector.Repeat("square", squarings, func() {
			for _, gap := range gaps {
				build.VMULPS(gap, gap, gap)
			}
		})
		build.Label("store")
		isa.Store(build.VMOVUPS, terms, gaps)
		vector.Advance(terms, rotations*isa.Bytes)
		vector.Advance(a, 4*isa.Bytes)
		vector.Advance(b, 4*isa.Bytes)
	})
	f.End()
}
