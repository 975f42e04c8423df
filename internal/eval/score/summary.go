// Package score lets each row's neighbours vote on its label, and scores the result.
//
// Cast weighs the votes under a Rule. A Tally turns one rule's ballots into a Summary. A
// Scorer does that for all rules of a search, and adds intervals and the verdict's evidence.
package score

// Summary holds the scores of one rule on one label. Rates are fractions from 0 to 1.
type Summary struct {
	Rule
	Label    int // An index into the table's labels.
	N        int
	TiedRows int // The rows with more rows at their edge than votes left.

	// These are for classes.
	ClassCounts                         []int
	TNNSC                               float64 // The total of the votes that rows get from their own class.
	Accuracy, BalancedAccuracy, MacroF1 float64
	AUC                                 float64 // The mean over classes, each against the rest.
	// The rates of the positive class and of the other; nil unless there are two classes.
	Sensitivity, Specificity *float64

	// These are for a numeric target.
	R2, MAE, RMSE float64
}

// Summaries holds every rule and label of one search.
type Summaries []Summary
