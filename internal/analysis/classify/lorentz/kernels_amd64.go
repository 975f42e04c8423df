//go:build !purego

package lorentz

import "whichnorm/internal/sys/cpu"

func init() {
	kernelsOf[cpu.AVX2] = kernels{labelAVX2, squareAVX2, markOutsideAVX2}
	kernelsOf[cpu.AVX512] = kernels{labelAVX512, squareAVX512, markOutsideAVX512}
}
