// Package intake turns a user's table into features, a label and groups, and says
// what it did. No decision depends on the order of rows or columns. Errors name
// the row and column; the caller adds the file.
package intake

import (
	"fmt"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
)

// Need says what an analysis needs of the label.
type Need uint8

const (
	// LabelRequired asks for two classes or more, and leaves out rows without one.
	LabelRequired Need = iota
	// LabelOptional only keeps a label out of the features. Every row stays.
	LabelOptional
)

// Options holds the user's choices. A column is a name, or a number from 1.
type Options struct {
	Need         Need
	Label, Group string
	Time         string // A column, or FileOrder.
	Drop         []string
	// Target is a column of numbers to predict. Under LabelRequired it is the label. Otherwise
	// it is a feature, whatever it looks like, which a later step takes out.
	Target      string
	Keep        []string // Features, even if they look like an ID or the label.
	Categorical []string // Features whose numbers are codes.
	Case        Case
	// OnlyListedMissing says that the user listed the missing cells, so no code is taken for one.
	OnlyListedMissing bool
}

// Result is a table that is ready for analysis.
type Result struct {
	// Labels has one label. Under LabelOptional it has none unless every row has a class.
	dataset.Dataset
	Unfilled    *matrix.Dense // Features, with NaN where a number was missing.
	Groups      dataset.Groups
	Times       Times
	Rows        Rows
	Encoding    Encoding
	Description Description
}

// A reading is one table on its way to a Result.
type reading struct {
	*table.Table
	Options
	uses   []ColumnUse // The Role is empty until it is decided.
	texts  map[int][]string
	levels map[int]*levels
	listed []int32       // If Numbers is sparse, how many cells it lists in each column.
	kept   []int32       // The rows that stay; nil for all.
	known  *matrix.Dense // The unfilled features of the table that this one is read like.

	asked        map[int]bool // The columns that the user made features.
	ownsNumbers  bool         // Numbers is a copy, which may be changed.
	blanked      []float64    // The codes that were made missing.
	repeatingIDs []int
	Result
}

func newReading(t *table.Table, options Options) *reading {
	r := &reading{Table: t, Options: options, uses: make([]ColumnUse, len(t.Columns)), texts: make(map[int][]string), levels: make(map[int]*levels)}
	r.Description.Notes = slices.Clone(t.Notes)
	if t.Numbers.Sparse != nil {
		r.listed = t.Numbers.ColumnCounts()
	}
	for j, column := range t.Columns {
		r.uses[j] = ColumnUse{Number: t.SourceColumn(j), Name: column.Name, Text: column.Kind == table.Text, Missing: column.Missing}
	}
	return r
}

// Prepare decides what each column is for, and encodes the features. They may
// share the table's memory.
func Prepare(t *table.Table, options Options) (*Result, error) {
	r := newReading(t, options)
	for _, step := range []func() error{
		r.applyChoices, r.findTimes, r.findIDs, r.findLabel, r.readLabel, r.readGroups, r.readTimes, r.chooseFeatures, r.cleanNumbers, r.findLeaks,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if len(r.Encoding.Features) == 0 {
		return nil, fmt.Errorf("no column is left to measure distances on (%s); check the separator (%w), or name a column in %w", setAside(r.uses), option.Sep, option.Keep)
	}
	r.Encoding.HasHeader, r.Encoding.Columns, r.Encoding.Case = t.HasHeader, r.uses, options.Case
	return r.finish(r.Encoding.Features)
}

// finish encodes the features, and records the rest.
func (r *reading) finish(features []Feature) (*Result, error) {
	if err := r.encode(features); err != nil {
		return nil, err
	}
	r.recordRows()
	r.Description.Rows, r.Description.Features, r.Description.Columns = r.Features.Rows, r.Features.Cols, r.uses
	r.Description.Unlabelled = r.Table.Rows() - r.Features.Rows
	if r.Encoding.Numeric {
		r.Description.nameTarget()
	}
	if r.Encoding.Sparse = r.Features.Sparse != nil; r.Encoding.Sparse {
		r.Description.omitPlainColumns()
	}
	return &r.Result, nil
}

// withRole returns the columns that have one of the roles.
func withRole(uses []ColumnUse, roles ...Role) []int {
	var columns []int
	for j := range uses {
		if slices.Contains(roles, uses[j].Role) {
			columns = append(columns, j)
		}
	}
	return columns
}

func (r *reading) isNumeric(j int) bool { return r.Columns[j].Kind == table.Numeric }

// fetchTexts reads the columns' texts in one pass over the file.
func (r *reading) fetchTexts(columns ...int) {
	columns = slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return r.texts[j] != nil })
	if len(columns) == 0 {
		return
	}
	for k, texts := range r.Texts(columns...) {
		r.texts[columns[k]] = texts
	}
}

// keptOf returns the values of the rows that stay.
func keptOf[T any](r *reading, values []T) []T {
	if r.kept == nil || len(values) == 0 {
		return values
	}
	kept := make([]T, len(r.kept))
	for i, row := range r.kept {
		kept[i] = values[row]
	}
	return kept
}
