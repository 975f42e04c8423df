package classify

import (
	"context"
	"slices"

	"whichnorm/internal/analysis/classify/lorentz"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
)

// stepsPerTrial is how often runTrial reports progress.
const stepsPerTrial = 4

type trialRun struct {
	Trial
	train, test split.Rows
	tunings     []Tuning
}

func runTrial(ctx context.Context, split split.Holdout, tunings []Tuning, stepDone func()) (Trial, error) {
	r := trialRun{Trial{Train: split.Train.Rows, Test: split.Test.Rows}, atLeastTwoColumns(split.Train), atLeastTwoColumns(split.Test), tunings}
	var err error
	if r.Pairs, err = lorentz.SelectPairs(ctx, r.train); err != nil {
		return Trial{}, err
	}
	for _, step := range [stepsPerTrial]func() error{
		func() error { return r.tuned(ctx, LDCMF, lorentz.Lorentzian) },
		func() error { return r.tuned(ctx, Control, lorentz.Euclidean) },
		func() error { return r.onPairs(ctx, len(split.Columns)) },
		func() error { return r.onAllColumns(ctx, len(split.Columns)) },
	} {
		if err := step(); err != nil {
			return Trial{}, err
		}
		stepDone()
	}
	return r.Trial, nil
}

// atLeastTwoColumns adds columns of zeros, which change no distance, to make a pair.
func atLeastTwoColumns(rows split.Rows) split.Rows {
	if rows.Cols >= 2 {
		return rows
	}
	padded := matrix.New(rows.Rows, 2)
	for i := range rows.Rows {
		copy(padded.Row(i), rows.Row(i))
	}
	rows.Dense = padded
	return rows
}

// tuned scores LDCMF or the control. Uncompressed, the control is kNN on the pairs.
func (r *trialRun) tuned(ctx context.Context, method Method, metric lorentz.Metric) error {
	classifier := lorentz.Classifier{Train: r.train, Pairs: r.Pairs, Metric: metric}
	grid := lorentz.Grid()
	tested := grid
	var nested, nestedK int
	if slices.Contains(r.tunings, Nested) {
		curves, err := classifier.LeaveOneOut(ctx, grid)
		if err != nil {
			return err
		}
		nested, nestedK = lorentz.Best(curves)
		if !slices.Contains(r.tunings, Published) {
			tested, nested = []lorentz.Compression{grid[nested]}, 0
			if metric == lorentz.Euclidean { // kNN needs a = b.
				tested, nested = []lorentz.Compression{grid[0], tested[0]}, 1
			}
		}
	}
	curves, err := classifier.Test(ctx, r.test, tested)
	if err != nil {
		return err
	}
	for _, tuning := range r.tunings {
		chosen, k := nested, nestedK
		if tuning == Published {
			chosen, k = lorentz.Best(curves)
		}
		r.Outcomes = append(r.Outcomes, Outcome{Setting{method, tuning}, slices.Clone(curves[chosen]), k, tested[chosen]})
	}
	if metric == lorentz.Euclidean {
		r.addBaseline(KNN, slices.Clone(curves[0])) // The grid starts with a = b.
	}
	return nil
}

func (r *trialRun) addBaseline(method Method, curve lorentz.Curve) {
	for _, tuning := range r.tunings {
		k := len(curve)
		if tuning == Published {
			k = curve.BestK()
		}
		r.Outcomes = append(r.Outcomes, Outcome{Setting: Setting{method, tuning}, Curve: curve, K: k})
	}
}

func (r *trialRun) onPairs(ctx context.Context, columns int) error {
	for _, method := range []Method{Bayes, LinearSVM, RadialSVM} {
		predictions := make([][]int32, len(r.Pairs))
		for k, pair := range r.Pairs {
			var err error
			predictions[k], err = predict(ctx, method, r.train.SelectColumns(pair.I, pair.J), r.test.SelectColumns(pair.I, pair.J).Dense, min(columns, 2))
			if err != nil {
				return err
			}
		}
		r.addBaseline(method, r.vote(predictions...))
	}
	return nil
}

func (r *trialRun) onAllColumns(ctx context.Context, columns int) error {
	for _, method := range []Method{KNN, Bayes, LinearSVM, RadialSVM} {
		predicted, err := predict(ctx, method, r.train, r.test.Dense, columns)
		if err != nil {
			return err
		}
		r.Outcomes = append(r.Outcomes, Outcome{Setting: Setting{method, All}, Curve: r.vote(predicted), K: 1})
	}
	return nil
}

// vote returns the curve of some voters' predictions for the test rows.
func (r *trialRun) vote(predictions ...[]int32) lorentz.Curve {
	poll, curve, labels := lorentz.NewPoll(r.test.Classes), make(lorentz.Curve, len(predictions)), make([]uint64, len(predictions))
	for row, truth := range r.test.ClassOf {
		for k, predicted := range predictions {
			labels[k] = uint64(predicted[row])
		}
		poll.Count(curve, labels, 1, truth)
	}
	return curve
}
