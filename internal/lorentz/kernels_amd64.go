//go:build !purego

package lorentz

import "whichnorm/internal/cpupath"

func init() {
	routinesOf[cpupath.AVX2] = routines{labelAVX2, squareAVX2, siftAVX2}
	routinesOf[cpupath.AVX512] = routines{labelAVX512, squareAVX512, siftAVX512}
}
