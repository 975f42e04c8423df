//go:build !purego

package linalg

import "whichnorm/internal/cpupath"

func kernelFor(path cpupath.Path) kernel {
	switch path {
	case cpupath.AVX512:
		return kernel{8, 24, addTileAVX512, countTileAVX512}
	case cpupath.AVX2:
		return kernel{4, 12, addTileAVX2, countTileAVX2}
	}
	return portable
}
