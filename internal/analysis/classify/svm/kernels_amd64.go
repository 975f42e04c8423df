//go:build !purego

package svm

import "whichnorm/internal/sys/cpu"

func init() {
	routinesOf[cpu.AVX2] = routines{linearRowAVX2, radialRowAVX2, addScaledAVX2, stepAVX2, partnerAVX2}
	routinesOf[cpu.AVX512] = routines{linearRowAVX512, radialRowAVX512, addScaledAVX512, stepAVX512, partnerAVX512}
}
