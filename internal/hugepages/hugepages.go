// Package hugepages makes large slices that are quick to touch for the first time.
// With ordinary pages, the faults cost more than filling the slice does.
package hugepages

import (
	"runtime"

	"whichnorm/internal/packed"
)

const pageSize = 2 << 20

// Make is make([]T, n), on huge pages where the system gives them on request.
func Make[T packed.Number](n int) []T {
	values := make([]T, n)
	if memory := packed.Bytes(values); len(memory) >= 2*pageSize {
		advise(memory)
	}
	return values
}

// Reserve puts the next allocations on huge pages, up to the given bytes or 512 MiB.
// It marks that much of the heap and frees it untouched, so it takes no memory.
func Reserve(bytes int) {
	Make[byte](min(bytes, 512<<20))
	runtime.GC()
}
