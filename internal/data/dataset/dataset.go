// Package dataset holds a table that is ready for analysis, whether it came
// from the catalog, a user's file or a folder of texts.
package dataset

import "whichnorm/internal/numeric/matrix"

// Dataset is a matrix of features with what is known about its rows and columns.
type Dataset struct {
	Features *matrix.Dense
	Names    Names
	Labels   Labels
}

// Names names the features and, where the source does, the rows.
type Names struct {
	Columns []string
	Rows    []string
	Sources []string // The user's columns, where some became several features.
}

// SourceColumns returns the names of the user's columns.
func (n Names) SourceColumns() []string {
	if n.Sources == nil {
		return n.Columns
	}
	return n.Sources
}

// Labels holds a data set's label columns. Each is one classification task.
type Labels []Label

// Label gives every row a class, or a number. A numeric label has one class, of which each
// row holds its own amount, so that one sum of votes serves both kinds.
type Label struct {
	Name     string
	Classes  []string  // Sorted, so that their order does not follow the rows'.
	ClassOf  []int32   // For each row, an index into Classes.
	Positive int32     // The class whose rate is the sensitivity, where there are two.
	Values   []float64 // For each row, its number; nil for classes.
}

// Groups numbers each row's group from 0. Rows of one group never vote for each
// other. It is empty where the rows have no groups.
type Groups []int32
