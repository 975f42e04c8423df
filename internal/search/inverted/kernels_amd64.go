//go:build !purego

package inverted

import "whichnorm/internal/sys/cpu"

func init() {
	commonKernels[cpu.AVX2] = map[float64]commonKernel{0.5: commonRootAVX2, 1: commonOneAVX2, 2: commonTwoAVX2}
	commonKernels[cpu.AVX512] = map[float64]commonKernel{0.5: commonRootAVX512, 1: commonOneAVX512, 2: commonTwoAVX512}
}
