// Package hugepages makes large slices that are quick to touch for the first time.
// With ordinary pages, the faults cost more than filling the slice does.
package hugepages

import "whichnorm/internal/packed"

const pageSize = 2 << 20

// Make is make([]T, n), on huge pages where the system gives them on request.
func Make[T packed.Number](n int) []T {
	values := make([]T, n)
	if memory := packed.Bytes(values); len(memory) >= 2*pageSize {
		advise(memory)
	}
	return values
}
