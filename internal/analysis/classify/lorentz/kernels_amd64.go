//go:build !purego

package lorentz

import "whichnorm/internal/sys/cpu"

func init() {
	routinesOf[cpu.AVX2] = routines{labelAVX2, squareAVX2, siftAVX2}
	routinesOf[cpu.AVX512] = routines{labelAVX512, squareAVX512, siftAVX512}
}
