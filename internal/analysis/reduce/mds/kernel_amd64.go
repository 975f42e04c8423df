//go:build !purego

package mds

import "whichnorm/internal/sys/cpu"

func init() { pullKernels[cpu.AVX2], pullKernels[cpu.AVX512] = pullAVX2, pullAVX512 }
