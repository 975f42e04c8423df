//go:build !purego

package concentration

import "whichnorm/internal/sys/cpu"

func init() {
	assembly[cpu.AVX2] = kernels{
		gaps: gapsAVX2, bounds: boundsAVX2,
		terms: [...]termsKernel{
			termsRootAVX2, termsOneAVX2, termsTwoAVX2, termsFourAVX2, termsTenAVX2, termsMaxAVX2,
			termsPowerAVX2, termsSteepAVX2,
		},
		moments: [...]momentsKernel{
			momentsPlainAVX2, momentsSquareAVX2, momentsTenthAVX2, momentsHundredthAVX2, momentsTableAVX2,
		},
	}
	assembly[cpu.AVX512] = kernels{
		gaps: gapsAVX512, bounds: boundsAVX512,
		terms: [...]termsKernel{
			termsRootAVX512, termsOneAVX512, termsTwoAVX512, termsFourAVX512, termsTenAVX512, termsMaxAVX512,
			termsPowerAVX512, termsSteepAVX512,
		},
		moments: [...]momentsKernel{
			momentsPlainAVX512, momentsSquareAVX512, momentsTenthAVX512, momentsHundredthAVX512, momentsTableAVX512,
		},
	}
}
