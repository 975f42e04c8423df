// Package dimension estimates a table's intrinsic dimension: from the spectrum of its
// correlation matrix, from the separability of its rows, from box counts and
// from the distances to each row's nearest neighbours.
package dimension

import "fmt"

// slack is the relative difference within which two numbers count as equal, so
// that rounding decides no comparison.
const slack = 1e-9

// Undefined is the error of an estimator that has no value on the data. It says why.
type Undefined string

func (u Undefined) Error() string { return string(u) }

func undefinedf(format string, args ...any) (float64, error) {
	return 0, Undefined(fmt.Sprintf(format, args...))
}
