// Package lists has the loops over a slice that package slices lacks.
package lists

// Map returns what convert makes of each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Where returns the indices of the items that match, or nil.
func Where[T any](items []T, matches func(T) bool) (found []int) {
	for i, item := range items {
		if matches(item) {
			found = append(found, i)
		}
	}
	return found
}

// Pick returns the items at the given indices.
func Pick[T any](items []T, indices []int) []T {
	return Map(indices, func(i int) T { return items[i] })
}

// Count returns the number of items that match.
func Count[T any](items []T, matches func(T) bool) (n int) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
