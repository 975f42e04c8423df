//go:build !purego

package skinny

import "whichnorm/internal/cpupath"

func init() { kernels[cpupath.AVX2], kernels[cpupath.AVX512] = addTileAVX2, addTileAVX512 }
