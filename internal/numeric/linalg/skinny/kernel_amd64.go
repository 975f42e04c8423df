//go:build !purego

package skinny

import "whichnorm/internal/sys/cpu"

func init() { kernels[cpu.AVX2], kernels[cpu.AVX512] = addTileAVX2, addTileAVX512 }
