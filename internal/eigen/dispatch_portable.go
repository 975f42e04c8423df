//go:build !amd64 || purego

package eigen

import "whichnorm/internal/cpupath"

func kernelsFor(cpupath.Path) kernels { return portable }
