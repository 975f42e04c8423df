package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// given returns a key's list, or its default where the key was left out.
func given[T any](list, otherwise []T) []T {
	if list == nil {
		return otherwise
	}
	return list
}

// distinct returns each item once, where it first stands.
func distinct[T comparable](list []T) []T {
	var kept []T
	for _, item := range list {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// rising returns each item once, in order.
func rising[T cmp.Ordered](list []T) []T { return slices.Compact(slices.Sorted(slices.Values(list))) }

// inRange checks the values of a key.
func inRange(key string, least, most int, values ...int) error {
	for _, value := range values {
		if value < least || value > most {
			return fmt.Errorf("%s = %d is out of range; use %d to %d", key, value, least, most)
		}
	}
	return nil
}
