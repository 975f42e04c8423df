package whichnorm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/data/copies"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/search/metric"
)

// CompareOptions changes what [Compare] tries. A zero field has the command's default.
type CompareOptions struct {
	Metrics  []Metric // Eight norms from p = 0.01 to infinity, and cosine.
	Scalings []string // none, zscore and minmax.
	Ks       []int    // Those of 1, 3, 5, 7 and 11 that the rows allow.
	Score    string   // accuracy; or balanced_accuracy or macro_f1.
	// Groups gives each row a number. Rows with one number never vote for each other.
	Groups []int
	// Duplicates says whether equal rows vote for each other: keep allows it, group
	// forbids it, and the default, auto, forbids it unless chance explains them.
	Duplicates string
	Seed       uint64 // Of the resamples: 1.
}

// Setting is one nearest-neighbour model, with its leave-one-out score.
type Setting struct {
	Scaling string
	Metric  Metric
	K       int
	Score   float64
}

// Comparison is the result of [Compare].
type Comparison struct {
	Settings []Setting // Best first. Of two that score alike, the plainer comes first.
	Default  Setting   // z-scores, the Euclidean distance and k = 5.
	// Corrected estimates the best setting's score on new rows: its score less the
	// luck that helped it win.
	Corrected float64
	// Gain is the best score less the default's, and GainLow its one-sided 95% bound.
	Gain, GainLow float64
	// P is the p-value that the best beats both the default and guessing. It allows
	// for the number of settings tried.
	P           float64
	Significant bool // Whether P is at most 0.05.
}

// Compare classifies each row of x by its nearest other rows under every setting, and
// tests whether the best beats the default by more than luck. y holds each row's class.
func Compare[Y string | int](ctx context.Context, x Matrix, y []Y, options CompareOptions) (Comparison, error) {
	return guard(ctx, func() (c Comparison, err error) {
		rows, err := x.dense(ctx, 2)
		if err != nil {
			return c, err
		}
		if len(y) != rows.Rows {
			return c, fmt.Errorf("x has %d rows and y has %d", rows.Rows, len(y))
		}
		if options.Groups != nil && len(options.Groups) != rows.Rows {
			return c, fmt.Errorf("x has %d rows and Groups has %d", rows.Rows, len(options.Groups))
		}
		truth := labelOf(y)
		if len(truth.Classes) < 2 {
			return c, errors.New("y has one class, so there is nothing to tell apart")
		}
		o, policy, err := options.parse(rows.Rows)
		if err != nil {
			return c, err
		}
		groups, _ := copies.Resolve(ctx, rows, slices.Repeat([]int{1}, rows.Cols), dataset.Groups(labelOf(options.Groups).ClassOf), policy)
		if err := vote.CheckK(slices.Max(o.Ks), rows.Rows, groups); err != nil {
			return c, err
		}
		found, err := compare.Run(ctx, rows, truth, groups, o)
		if err != nil {
			return c, err
		}
		c = Comparison{
			Default: settingOf(verdict.Default(rows.Rows), found.OverDefault.Baseline), Corrected: found.Corrected,
			Gain: found.OverDefault.Gain, GainLow: found.OverDefault.GainLow, P: found.P(), Significant: found.Significant(),
		}
		for _, i := range found.Ranking {
			c.Settings = append(c.Settings, settingOf(found.Tried[i].Setting, found.Scores[i]))
		}
		return c, nil
	})
}

func labelOf[Y string | int](y []Y) dataset.Label {
	names := make([]string, len(y))
	for i, class := range y {
		names[i] = fmt.Sprint(class)
	}
	return dataset.NewLabel("y", names)
}

func settingOf(s verdict.Setting, score float64) Setting {
	return Setting{string(s.Scaling), Metric(s.Distance.String()), s.K, score}
}

func (given CompareOptions) parse(rows int) (o compare.Options, policy copies.Policy, err error) {
	o = compare.Defaults()
	o.Seed, o.Leaders = cmp.Or(given.Seed, o.Seed), 0
	o.Ks = slices.DeleteFunc(o.Ks, func(k int) bool { return k >= rows })
	if len(given.Ks) > 0 {
		if o.Ks = slices.Compact(slices.Sorted(slices.Values(given.Ks))); o.Ks[0] < 1 {
			return o, policy, fmt.Errorf("k = %d is no number of neighbours; use a whole number from 1", o.Ks[0])
		}
	}
	if o.Distances, err = parseEach(given.Metrics, metric.Parse, o.Distances); err != nil {
		return o, policy, err
	}
	if slices.Contains(o.Distances, metric.MinMax) { // It takes no negative values.
		o.Scalings = []scale.Method{scale.MinMax}
	}
	o.Scalings, err = parseEach(given.Scalings, scale.Parse, o.Scalings)
	err = errors.Join(err,
		o.Measure.UnmarshalText([]byte(cmp.Or(given.Score, string(o.Measure)))),
		policy.UnmarshalText([]byte(cmp.Or(given.Duplicates, string(copies.Auto)))))
	return o, policy, err
}

// parseEach returns what the names stand for, each once, or the defaults if there are none.
func parseEach[N ~string, T comparable](names []N, parse func(string) (T, error), defaults []T) (values []T, err error) {
	if len(names) == 0 {
		return defaults, nil
	}
	for _, name := range names {
		value, err := parse(string(name))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values, nil
}
