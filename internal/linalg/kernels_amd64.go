//go:build !purego

package linalg

import "whichnorm/internal/cpupath"

func init() {
	kernelOf[cpupath.AVX2] = kernel{4, 12, addTileAVX2, countTileAVX2}
	kernelOf[cpupath.AVX512] = kernel{8, 24, addTileAVX512, countTileAVX512}
}
