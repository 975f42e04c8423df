//go:build !purego

package metric

import "whichnorm/internal/sys/cpu"

func init() {
	partialsKernels[cpu.NEON] = [whole + 1]partialsKernel{
		partialsRootNEON, partialsOneNEON, partialsTwoNEON, partialsFourNEON,
		partialsTenNEON, partialsMaxNEON, partialsPowerNEON,
	}
	powerKernels[cpu.NEON] = powersNEON
}
