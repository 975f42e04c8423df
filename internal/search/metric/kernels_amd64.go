//go:build !purego

package metric

import "whichnorm/internal/sys/cpu"

func init() {
	partialsKernels[cpu.AVX2] = [whole + 1]partialsKernel{
		partialsRootAVX2, partialsOneAVX2, partialsTwoAVX2, partialsFourAVX2,
		partialsTenAVX2, partialsMaxAVX2, partialsPowerAVX2, partialsWholeAVX2,
	}
	partialsKernels[cpu.AVX512] = [whole + 1]partialsKernel{
		partialsRootAVX512, partialsOneAVX512, partialsTwoAVX512, partialsFourAVX512,
		partialsTenAVX512, partialsMaxAVX512, partialsPowerAVX512, partialsWholeAVX512,
	}
	powerKernels[cpu.AVX2], powerKernels[cpu.AVX512] = powersAVX2, powersAVX512
}
