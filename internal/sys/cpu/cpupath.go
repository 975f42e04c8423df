// Package cpu chooses between the vector kernels and their portable twins.
package cpu

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// Path is a family of kernels.
type Path int

// The paths, narrowest first.
const (
	Portable Path = iota
	NEON          // Only the search has these kernels.
	AVX2
	AVX512
)

func (p Path) String() string { return [...]string{"portable", "neon", "avx2", "avx512"}[p] }

// Available returns the paths that this build can run on this processor, slowest first.
func Available() []Path {
	paths := []Path{Portable}
	if hasAssembly && runtime.GOARCH == "arm64" { // Go requires NEON there.
		paths = append(paths, NEON)
	}
	if hasAssembly && cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		paths = append(paths, AVX2)
		if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL {
			paths = append(paths, AVX512)
		}
	}
	return paths
}

// Best is the fastest available path, or the one that WHICHNORM_KERNELS names.
var Best = func() (best Path) {
	for _, best = range Available() {
		if best.String() == os.Getenv("WHICHNORM_KERNELS") {
			break
		}
	}
	return best
}()
