//go:build !purego

package metric

import "whichnorm/internal/sys/cpu"

func init() {
	strandKernels[cpu.AVX2] = [termCount]strandKernel{
		termRoot: strandsRootAVX2, termOne: strandsOneAVX2, termTwo: strandsTwoAVX2, termFour: strandsFourAVX2,
		termTen: strandsTenAVX2, termMax: strandsMaxAVX2, termPower: strandsPowerAVX2,
	}
	strandKernels[cpu.AVX512] = [termCount]strandKernel{
		termRoot: strandsRootAVX512, termOne: strandsOneAVX512, termTwo: strandsTwoAVX512, termFour: strandsFourAVX512,
		termTen: strandsTenAVX512, termMax: strandsMaxAVX512, termPower: strandsPowerAVX512,
	}
	powerKernels[cpu.AVX2], powerKernels[cpu.AVX512] = powersAVX2, powersAVX512
}
