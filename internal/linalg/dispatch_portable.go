//go:build !amd64 || purego

package linalg

import "whichnorm/internal/cpupath"

func kernelFor(cpupath.Path) kernel { return portable }
