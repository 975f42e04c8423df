package tile

import (
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/packed"
)

// Prefetch starts loading a block's rows of a table in its own order, which
// would otherwise miss the cache one by one. Rows out of range do no harm.
func Prefetch[T packed.Number](path cpu.Path, table []T, width int, rows *[Side]int32) {
	if kernel := assemblies[path].prefetch; kernel != nil {
		first := packed.Bytes(table[:width])
		kernel(&first[0], len(first), &rows[0])
	}
}
