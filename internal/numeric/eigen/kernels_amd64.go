//go:build !purego

package eigen

import "whichnorm/internal/sys/cpu"

func init() {
	kernelsOf[cpu.AVX2] = kernels{checked(combineAVX2), checked(addOuterAVX2), checked(dotsAVX2)}
	kernelsOf[cpu.AVX512] = kernels{checked(combineAVX512), checked(addOuterAVX512), checked(dotsAVX512)}
}

// checked adds the bounds checks that the assembly lacks.
func checked(assembly func(strip *float64, stride, rows int, column, row *float64)) stripKernel {
	return func(s strip, column []float64, r *row) {
		_ = s.row(len(column) - 1)
		assembly(&s.cells[0], s.stride, len(column), &column[0], &r[0])
	}
}
