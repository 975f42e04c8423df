package whichnorm

import (
	"cmp"
	"context"
	"encoding"
	"errors"
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/data/copies"
	"whichnorm/internal/data/dataset"
)

// Label is the type of what is predicted: a class as a string or an int, or a number as a float64.
type Label interface{ string | int | float64 }

// AllRows, as [CompareOptions].Rows, scores every row.
const AllRows = compare.AllRows

// CompareOptions changes what [Compare] tries. Its zero value runs the command's default
// search, which also learns distances from the labels.
type CompareOptions struct {
	// Any of these four runs a fixed grid on every row instead. A list replaces its own part.
	Grid     bool
	Metrics  []Metric // Eight norms from p = 0.01 to infinity, and cosine.
	Scalings []string // none, zscore and minmax; or mixed or rank.
	Ks       []int    // Those of 1, 3, 5, 7 and 11 that the rows allow.
	// These two add settings to a grid, and narrow the default search.
	Votes    []string // equal or triangular.
	Learners []string // none, weights, discriminant or matrix.

	Score    string // accuracy, balanced_accuracy, macro_f1 or auc; for numbers, r2 or mae.
	Baseline string // The verdict's rival, such as "distance=l2,scaling=none,k=5".
	Rows     int    // How many are scored, each against all: 5,000, or all in a grid.
	// Groups gives each row a number. Rows with one number never vote for each other.
	Groups []int
	// Duplicates says whether equal rows vote for each other: keep allows it, group
	// forbids it, and the default, auto, forbids it unless chance explains them.
	Duplicates string
	// Columns may name x's columns, and say which of them encode one category.
	Columns []Column
	Seed    uint64 // Of the sample, the folds and the resamples: 1.
}

// A Column is one of the caller's own. Width is the number of x's columns that it became:
// 1, or one for each of its categories.
type Column struct {
	Name  string
	Width int
}

// Compare predicts each row's y from its nearest other rows of x under every setting, and
// tests whether the best setting beats the baseline by more than luck.
func Compare[Y Label](ctx context.Context, x Matrix, y []Y, options CompareOptions) (*Comparison[Y], error) {
	return guard(ctx, func() (*Comparison[Y], error) {
		table, err := tableOf(ctx, x, y, options)
		if err != nil {
			return nil, err
		}
		plan, err := options.plan(table.Labels[0].Numeric())
		if err != nil {
			return nil, err
		}
		contest, err := compare.NewContest(ctx, table, plan)
		if err != nil {
			return nil, err
		}
		found, err := contest.Run(ctx)
		if err != nil {
			return nil, err
		}
		c := newComparison[Y](contest, found, options.Columns)
		if truth := table.Labels[0]; !truth.Numeric() {
			c.classes = make([]Y, len(truth.Classes))
			for row, class := range truth.ClassOf {
				c.classes[class] = y[row]
			}
		}
		return c, nil
	})
}

func tableOf[Y Label](ctx context.Context, x Matrix, y []Y, options CompareOptions) (t dataset.Table, err error) {
	if t.Features, err = x.table(ctx, 2); err != nil {
		return t, err
	}
	rows, width := t.Features.Rows, 0
	t.Widths = slices.Repeat([]int{1}, t.Features.Cols)
	if options.Columns != nil {
		t.Widths = nil
	}
	for _, column := range options.Columns {
		t.Widths, width = append(t.Widths, column.Width), width+column.Width
	}
	var policy copies.Policy
	switch numbers, _ := any(y).([]float64); {
	case len(y) != rows:
		return t, fmt.Errorf("x has %d rows and y has %d", rows, len(y))
	case options.Groups != nil && len(options.Groups) != rows:
		return t, fmt.Errorf("x has %d rows and Groups has %d", rows, len(options.Groups))
	case options.Columns != nil && (width != t.Features.Cols || slices.Min(t.Widths) < 1):
		return t, fmt.Errorf("x has %d columns, so the widths of Columns must be positive and add up to that", t.Features.Cols)
	case slices.ContainsFunc(numbers, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }):
		return t, errors.New("y holds a NaN or an infinity; leave those rows out")
	case slices.Min(y) == slices.Max(y):
		return t, errors.New("y has one class or value, so there is nothing to tell apart")
	case numbers != nil:
		t.Labels = dataset.Labels{dataset.NewTarget("y", slices.Clone(numbers))}
	default:
		t.Labels = dataset.Labels{labelOf(y)}
	}
	if err := policy.UnmarshalText([]byte(cmp.Or(options.Duplicates, string(copies.Auto)))); err != nil {
		return t, err
	}
	t.Groups, _ = copies.Resolve(ctx, t.Features, t.Widths, dataset.Groups(labelOf(options.Groups).ClassOf), policy)
	return t, nil
}

func labelOf[Y Label](y []Y) dataset.Label {
	names := make([]string, len(y))
	for i, class := range y {
		names[i] = fmt.Sprint(class)
	}
	return dataset.NewLabel("y", names)
}

func (given CompareOptions) plan(numeric bool) (compare.Plan, error) {
	o := compare.Options{Grid: given.Grid, Ks: append([]int(nil), given.Ks...), Rows: given.Rows, Seed: cmp.Or(given.Seed, 1)}
	err := errors.Join(
		parseEach(&o.Distances, given.Metrics), parseEach(&o.Scalings, given.Scalings),
		parseEach(&o.Votes, given.Votes), parseEach(&o.Learners, given.Learners),
		o.Measure.UnmarshalText([]byte(cmp.Or(given.Score, string(o.Measure.Or(numeric))))))
	if given.Baseline != "" && err == nil {
		o.Baseline, err = compare.ParseBaseline(given.Baseline)
	}
	if err != nil {
		return compare.Plan{}, err
	}
	if o.Measure.Numeric() != numeric {
		return compare.Plan{}, fmt.Errorf("the score %s does not suit y; r2 and mae are for numbers, and the others for classes", o.Measure)
	}
	return o.Plan()
}

// parseEach appends what the names stand for.
func parseEach[N ~string, T any, P interface {
	*T
	encoding.TextUnmarshaler
}](values *[]T, names []N) error {
	for _, name := range names {
		var value T
		if err := P(&value).UnmarshalText([]byte(name)); err != nil {
			return err
		}
		*values = append(*values, value)
	}
	return nil
}
