// Package classify scores the Lorentzian classifier, its Euclidean control and four
// standard classifiers on the same splits.
package classify

import (
	"fmt"
	"strings"

	"whichnorm/internal/analysis/classify/lorentz"
)

// A Method is a classifier. Its text is its name in results.
type Method string

// The methods.
const (
	LDCMF     Method = "ldcmf"
	Control   Method = "control"
	Bayes     Method = "bayes"
	KNN       Method = "knn"
	LinearSVM Method = "svm-linear"
	RadialSVM Method = "svm-rbf"
)

// A Tuning says how a method's pairs and compression are chosen.
type Tuning string

// The tunings.
const (
	Published Tuning = "published" // By the test rows, which flatters the score.
	Nested    Tuning = "nested"    // By leave-one-out on the training rows.
	All       Tuning = "all"       // No pairs: all columns at once.
)

// UnmarshalText reads a tuning that can be asked for, in any letter case.
func (t *Tuning) UnmarshalText(text []byte) error {
	if *t = Tuning(strings.ToLower(strings.TrimSpace(string(text)))); *t != Published && *t != Nested {
		return fmt.Errorf("%q is not a tuning; use nested or published (the scores on all columns are always given)", text)
	}
	return nil
}

// A Setting is a method under a tuning.
type Setting struct {
	Method Method
	Tuning Tuning
}

// An Outcome is what a setting made of one split.
type Outcome struct {
	Setting
	Curve       lorentz.Curve       // Right test rows by number of pairs; one entry under All.
	K           int                 // The chosen number of pairs; 1 under All.
	Compression lorentz.Compression // Zero for the standard classifiers.
}

// Correct returns the number of test rows that the setting got right.
func (o Outcome) Correct() int { return o.Curve[o.K-1] }

// A Trial is the outcomes of one split, in an order that only the tunings decide.
type Trial struct {
	Train, Test int            // Numbers of rows.
	Pairs       []lorentz.Pair // Of the split's columns.
	Outcomes    []Outcome
}
