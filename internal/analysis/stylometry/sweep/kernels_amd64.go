//go:build !purego

package sweep

import "whichnorm/internal/sys/cpu"

func init() {
	kernels[cpu.AVX2] = vectorKernel(8, raiseAVX2, foldAVX2)
	kernels[cpu.AVX512] = vectorKernel(16, raiseAVX512, foldAVX512)
}

func vectorKernel(
	lanes int,
	raise func(terms *float32, a, b *float64, columns int, power *float32, squarings int),
	fold func(terms *float32, program *uint32, draws int, cores, a, b *float32, pairing *uint32),
) kernel {
	return kernel{
		lanes: lanes,
		raise: func(terms []float32, a, b []float64, p *power) {
			raise(&terms[0], &a[0], &b[0], len(terms)/(turns*lanes), p.Address(), p.squarings)
		},
		fold: func(terms []float32, program []uint32, cores, a, b []float32, pairs *pairing) {
			fold(&terms[0], &program[0], len(cores)/(turns*lanes), &cores[0], &a[0], &b[0], &pairs.floors[0][0])
		},
	}
}
