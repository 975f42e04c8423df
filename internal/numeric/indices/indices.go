// Package indices lists positions, in their own order or in another.
package indices

import "slices"

// Below returns 0, 1, ..., n-1.
func Below[I int | int32](n int) []I {
	all := make([]I, n)
	for i := range all {
		all[i] = I(i)
	}
	return all
}

// Sorted returns the positions below n in compare's order. The sort is not stable.
func Sorted[I int | int32](n int, compare func(a, b I) int) []I {
	order := Below[I](n)
	slices.SortFunc(order, compare)
	return order
}
