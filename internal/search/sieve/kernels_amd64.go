//go:build !purego

package sieve

import (
	features "golang.org/x/sys/cpu"

	"whichnorm/internal/sys/cpu"
)

func init() {
	byteKernels[cpu.AVX2], byteKernels[cpu.AVX512] = kernels{siftBytesAVX2, roundBytesAVX2}, kernels{siftBytesAVX512, roundBytesAVX2}
	wordKernels[cpu.AVX2], wordKernels[cpu.AVX512] = kernels{siftWordsAVX2, roundWordsAVX2}, kernels{siftWordsAVX512, roundWordsAVX2}
	if !features.X86.HasAVX512VNNI {
		wordKernels[cpu.AVX512] = wordKernels[cpu.AVX2]
	}
}
