// Package classify is the stage that scores the Lorentzian classifier and its
// rivals over repeated splits of one data set.
package classify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/analysis/classify"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/memory"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/task"
)

// Spec classifies one data set by its first label.
type Spec struct {
	Features task.Input[*matrix.Dense] // With NaN for a missing cell.
	Labels   task.Input[dataset.Labels]
	Names    task.Input[dataset.Names]
	Groups   task.Input[dataset.Groups] // Optional.
	Subset   split.Subset
	Splits   int               // 0 lets the table's size decide.
	Tunings  []classify.Tuning // Sorted, without repeats.
	// TableOrder lets the table say which column of a pair is the first. Otherwise
	// their content does, and the order of the columns changes nothing.
	TableOrder bool
	Seed       uint64
}

func (Spec) Stage() string { return "classify" }

func (s Spec) Run(ctx *task.Context) error {
	features, featuresErr := s.Features.Load(ctx)
	labels, labelsErr := s.Labels.Load(ctx)
	names, namesErr := s.Names.Load(ctx)
	groups, groupsErr := s.Groups.Load(ctx)
	if err := errors.Join(featuresErr, labelsErr, namesErr, groupsErr); err != nil {
		return err
	}
	if len(labels) == 0 {
		return errors.New("it has no label to classify by")
	}
	if len(labels) > 1 {
		ctx.Notef("only the first of its %d labels is classified", len(labels))
	}
	pool, err := split.NewPool(ctx, features, labels[0], groups, s.Subset, s.Seed)
	if err != nil {
		return err
	}
	shape := classify.Shape{Rows: len(pool.ClassOf), Columns: pool.Cols, Classes: pool.Classes}
	splits, err := shape.Splits(s.Splits, s.Tunings)
	if err != nil {
		return err
	}
	if err := memory.Check(shape.Memory(splits)); err != nil {
		return fmt.Errorf("classifying %d rows of %d columns into %d classes %w; merge classes, draw fewer rows with %w, or use fewer %w",
			shape.Rows, shape.Columns, shape.Classes, err, option.Sample, option.Jobs)
	}
	if s.Splits == 0 && splits < classify.UsualSplits {
		ctx.Notef("the table is large, so it was split %d times; %s sets the number", splits, option.Splits)
	}
	if fixed := pool.ColumnsFixedByClass(); len(fixed) > 0 {
		ctx.Notef("column %q has one value within each class, so it may give the class away; the Lorentzian method's criterion "+
			"is undefined there, and ranks its pairs last", columnName(names, pool.Columns[fixed[0]]))
	}
	if !s.TableOrder {
		pool.SortColumns()
	}
	trials, err := classify.Run(ctx, pool, splits, s.Tunings, ctx.Progress)
	if err != nil {
		return err
	}
	train, test := trials.MeanRows()
	task.Insert(ctx, Design{shape.Rows, shape.Columns, shape.Classes, train, test, mostPairs(trials), splits, float64(slices.Max(pool.Sizes)) / float64(shape.Rows)})
	task.Insert(ctx, scores(trials)...)
	task.Insert(ctx, tests(trials)...)
	task.Insert(ctx, pairs(trials, names)...)
	task.Insert(ctx, curves(trials)...)
	task.Insert(ctx, choices(trials)...)
	return nil
}

// Unmatched tells of subsets that name no data set. A misspelt name would
// otherwise leave its set whole, unnoticed.
type Unmatched struct{ Names []string }

func (Unmatched) Stage() string { return "classify" }

func (u Unmatched) Run(ctx *task.Context) error {
	ctx.Notef("[classify.rows] has no effect for %s: the study has no data set of that name", strings.Join(u.Names, ", "))
	return nil
}
