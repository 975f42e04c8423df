//go:build !purego

package linalg

import "whichnorm/internal/sys/cpu"

func init() {
	kernelOf[cpu.AVX2] = kernel{4, 12, addTileAVX2, countTileAVX2}
	kernelOf[cpu.AVX512] = kernel{8, 24, addTileAVX512, countTileAVX512}
}
