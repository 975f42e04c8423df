//go:build !purego

package matrix

import "whichnorm/internal/sys/cpu"

func init() {
	if cpu.Best >= cpu.AVX2 {
		widenFloats, widenBytes, encloseFours = widenFloatsAVX2, widenBytesAVX2, encloseAVX2
	}
}
