// Package classify scores the Lorentzian classifier, its Euclidean control and four
// standard classifiers on the same splits.
package classify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/bayes"
	"whichnorm/internal/holdout"
	"whichnorm/internal/knn"
	"whichnorm/internal/lorentz"
	"whichnorm/internal/lp"
	"whichnorm/internal/matrix"
	"whichnorm/internal/svm"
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

// stepsPerTrial is how often runTrial reports progress.
const stepsPerTrial = 4

type trialRun struct {
	Trial
	train, test holdout.Rows
	tunings     []Tuning
}

func runTrial(ctx context.Context, split holdout.Split, tunings []Tuning, stepDone func()) (Trial, error) {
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
func atLeastTwoColumns(rows holdout.Rows) holdout.Rows {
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
			tested, nested = []lorentz.Compression{grid[0], grid[nested]}, 1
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

// predict runs a standard classifier. columns counts those that are not padding.
func predict(ctx context.Context, method Method, train holdout.Rows, rows *matrix.Dense, columns int) ([]int32, error) {
	options := svm.Options{Cost: 1}
	switch method {
	case Bayes:
		return bayes.Predict(train, rows), nil
	case KNN:
		return threeNearest(ctx, train, rows)
	case RadialSVM:
		options.Gamma = 1 / float64(max(columns, 1))
	}
	model, err := svm.Fit(ctx, train.Dense, train.ClassOf, options)
	if err != nil {
		return nil, err
	}
	return model.Predict(ctx, rows)
}

func threeNearest(ctx context.Context, train holdout.Rows, rows *matrix.Dense) ([]int32, error) {
	lists, err := knn.Search(ctx, knn.Problem{Rows: train.Dense, Queries: rows}, []lp.Distance{lp.Norm(2)}, 3, knn.Options{})
	if err != nil {
		return nil, err
	}
	predicted := make([]int32, rows.Rows)
	var near []int32
	for i := range predicted {
		near = lists[0].Nearest(near[:0], i, 3)
		if predicted[i] = train.ClassOf[near[0]]; len(near) == 3 {
			predicted[i] = lorentz.Majority(predicted[i], train.ClassOf[near[1]], train.ClassOf[near[2]])
		}
	}
	return predicted, nil
}
