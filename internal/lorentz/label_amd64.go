//go:build !purego

package lorentz

import "whichnorm/internal/cpupath"

func init() {
	labelKernels[cpupath.AVX2], labelKernels[cpupath.AVX512] = labelAVX2, labelAVX512
}
