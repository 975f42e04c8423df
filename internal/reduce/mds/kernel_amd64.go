//go:build !purego

package mds

import "whichnorm/internal/cpupath"

func init() { pullKernels[cpupath.AVX2], pullKernels[cpupath.AVX512] = pullAVX2, pullAVX512 }
