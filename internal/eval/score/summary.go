// Package score holds what a nearest-neighbour vote made of each row, and the
// scores that follow from it. It does not import the search, so that the code
// hash of a stage that only reads scores does not cover the kernels.
package score

// Setting is one way to use a search's lists.
type Setting struct {
	Label int    // An index into the data set's labels.
	K     int    // The number of neighbours.
	Ties  string // The tie rule: shared or published.
}

// Summary holds the scores of one setting. Rates are fractions from 0 to 1.
type Summary struct {
	Setting
	N           int
	ClassCounts []int
	TNNSC       float64 // The total of the votes that rows get from their own class.
	TiedRows    int     // The rows with more rows at their edge than votes left.

	Accuracy         float64
	BalancedAccuracy float64
	MacroF1          float64
	// The rates of the positive class and of the other; nil unless there are two classes.
	Sensitivity, Specificity *float64
}

// Summaries holds every setting of one matrix and distance.
type Summaries []Summary
