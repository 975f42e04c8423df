package classify

import (
	"cmp"
	"context"
	"sync/atomic"

	"whichnorm/internal/eval/split"
	"whichnorm/internal/sys/parallel"
)

// Padding stands in a pair for the second column of a table that has only one.
const Padding = -1

// Trials holds one trial for each split. Their pairs name the table's columns.
type Trials []Trial

// Run scores every method on the pool's first splits, under one or both of
// Published and Nested, and the standard ones also under All.
func Run(ctx context.Context, pool *split.Pool, splits int, tunings []Tuning, progress func(done, total int64)) (Trials, error) {
	trials, errs := make(Trials, splits), make([]error, splits)
	var done atomic.Int64
	parallel.For(ctx, splits, func(i int) {
		if errs[i] = ctx.Err(); errs[i] != nil {
			return
		}
		train, test := pool.Draw(i)
		split := split.NewHoldout(ctx, pool.Rows, train, test)
		trials[i], errs[i] = runTrial(ctx, split, tunings, func() { progress(done.Add(1), int64(splits*stepsPerTrial)) })
		inTable := func(column int) int {
			if column >= len(split.Columns) {
				return Padding
			}
			return pool.Columns[split.Columns[column]]
		}
		for k := range trials[i].Pairs {
			pair := &trials[i].Pairs[k]
			pair.I, pair.J = inTable(pair.I), inTable(pair.J)
		}
	})
	return trials, cmp.Or(errs...)
}

// Accuracies returns, for each split, the accuracy of the outcome at an index.
func (t Trials) Accuracies(outcome int) []float64 {
	accuracies := make([]float64, len(t))
	for i, trial := range t {
		accuracies[i] = float64(trial.Outcomes[outcome].Correct()) / float64(trial.Test)
	}
	return accuracies
}

// AccuraciesAt is Accuracies with the first k pairs, or all of a split that has fewer.
func (t Trials) AccuraciesAt(outcome, k int) []float64 {
	accuracies := make([]float64, len(t))
	for i, trial := range t {
		curve := trial.Outcomes[outcome].Curve
		accuracies[i] = float64(curve[min(k, len(curve))-1]) / float64(trial.Test)
	}
	return accuracies
}

// MeanRows returns the mean numbers of training and test rows.
func (t Trials) MeanRows() (train, test float64) {
	for _, trial := range t {
		train, test = train+float64(trial.Train), test+float64(trial.Test)
	}
	return train / float64(len(t)), test / float64(len(t))
}
