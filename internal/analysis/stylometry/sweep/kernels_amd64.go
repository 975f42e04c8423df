//go:build !purego

package sweep

import "whichnorm/internal/sys/cpu"

func init() {
	kernels[cpu.AVX2] = vectorKernel(8, raiseAVX2, accumulateAVX2)
	kernels[cpu.AVX512] = vectorKernel(16, raiseAVX512, accumulateAVX512)
}

func vectorKernel(
	lanes int,
	raise func(terms *float32, a, b *float64, columns int, power *float32, squarings int),
	accumulate func(terms *float32, program *uint32, draws int, runningSums, a, b *float32, pairing *uint32),
) kernel {
	return kernel{
		lanes: lanes,
		raise: func(terms []float32, a, b []float64, p *power) {
			raise(&terms[0], &a[0], &b[0], len(terms)/(rotations*lanes), p.Address(), p.squarings)
		},
		accumulate: func(terms []float32, program []uint32, runningSums, a, b []float32, pairs *pairing) {
			accumulate(&terms[0], &program[0], len(runningSums)/(rotations*lanes), &runningSums[0], &a[0], &b[0], &pairs.penalties[0][0])
		},
	}
}
