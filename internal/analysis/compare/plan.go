package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// Options is what a user asks for. A nil list was not given.
type Options struct {
	// Any of these makes the plan a grid, whose other lists are those of the norms.
	Grid       bool
	Distances  []metric.Distance
	Scalings   []scale.Method
	Ks         []int
	Ties       []knn.TieRule
	Reductions []reduce.Options // The zero value among them stands for none.
	// These add settings to a grid, and narrow the default search to those named.
	Votes    []score.Votes
	Learners []learn.Method

	Measure  score.Measure // Empty where no verdict is wanted.
	Baseline Setting       // Zero for the plain default.
	// Rows is the most rows to score: 0 for the plan's own number, or AllRows.
	Rows int
	Seed uint64
}

// AllRows, as a number of rows to score, is more than any table has.
const AllRows = math.MaxInt32

// ParseRows reads a number of rows to score, or "all".
func ParseRows(text string) (int, error) {
	if strings.EqualFold(text, "all") {
		return AllRows, nil
	}
	rows, err := strconv.ParseInt(text, 10, 32)
	if err != nil || rows < 2 {
		return 0, fmt.Errorf("%q is no number of rows to score; use all, or a whole number from 2", text)
	}
	return int(rows), nil
}

// sampleRows is how many rows the default search scores. Their error is below a point,
// and its time then grows with the table's rows, not with their square.
const sampleRows = 5000

// A Plan lists the settings to try: each search under each rule.
type Plan struct {
	Searches []Search
	score.Job
	// TrimKs leaves out any k beyond the other rows. Otherwise such a k is refused.
	TrimKs   bool
	Baseline Setting
	Rows     int
	// Wide marks the default search, which drops hopeless searches early.
	Wide bool
	// NamedLearners says that the user chose them, so none is dropped untried.
	NamedLearners bool
}

// Plan checks the options, and completes them.
func (o Options) Plan() (Plan, error) {
	p := Plan{Job: score.Job{Measure: o.Measure, Seed: o.Seed}, TrimKs: o.Ks == nil, NamedLearners: o.Learners != nil, Baseline: cmp.Or(o.Baseline, PlainDefault)}
	p.Wide = !o.Grid && o.Distances == nil && o.Scalings == nil && o.Ks == nil && o.Ties == nil && o.Reductions == nil
	ks, votes := given(o.Ks, 1, 3, 5, 7, 11), append([]score.Votes{score.Equal}, o.Votes...)
	if p.Searches, p.Rows = o.gridSearches(), cmp.Or(o.Rows, AllRows); p.Wide {
		ks, votes = []int{1, 3, 5, 7, 11, 15, 21, 31, 51}, given(o.Votes, score.Triangular)
		p.Searches, p.Rows, p.ByLoss = o.wideSearches(p.Baseline.Search), cmp.Or(o.Rows, sampleRows), true
	}
	var balance float64
	if p.Wide || o.Votes != nil || o.Learners != nil {
		balance = o.Measure.Balance()
	}
	ties := rising(given(o.Ties, knn.Shared))
	for _, rule := range ties {
		for _, weighting := range rising(votes) {
			for _, k := range rising(ks) {
				p.Rules = append(p.Rules, score.Rule{K: k, Ties: rule, Votes: weighting, Balance: balance})
			}
		}
	}
	// Of two tie rules a verdict takes the shared one, under which no row votes for itself.
	if len(ties) > 0 {
		p.Baseline.Ties = ties[len(ties)-1]
	}
	return p, cmp.Or(o.check(p), p.checkSearches())
}

// Plans returns the plan on all columns and then, given reductions, the plan after them.
func (o Options) Plans(reductions []reduce.Options) ([]Plan, error) {
	o.Grid = o.Grid || reductions != nil
	whole, err := o.Plan()
	if err != nil || len(reductions) == 0 {
		return []Plan{whole}, err
	}
	o.Reductions = reductions
	reduced, err := o.Plan()
	return []Plan{whole, reduced}, err
}

func (o Options) gridSearches() (searches []Search) {
	scalings := given(o.Scalings, scale.None, scale.ZScore, scale.MinMax)
	if slices.Contains(o.Distances, metric.MinMax) {
		scalings = given(o.Scalings, scale.MinMax)
	}
	for _, reduction := range given(o.Reductions, reduce.Options{}) {
		for _, scaling := range scalings {
			for _, distance := range given(o.Distances, append(metric.PaperNorms(), metric.Cosine)...) {
				if o.Scalings != nil || !distance.NonNegative() || scaling == scalings[0] { // Counts are measured as they are.
					searches = append(searches, Search{Space{Scaling: scaling, Reduction: reduction}, distance})
				}
			}
		}
	}
	for _, learner := range o.Learners {
		for _, scaling := range given(o.Scalings, scale.Mixed) {
			if learner != learn.None {
				searches = append(searches, learned(learner, scaling))
			}
		}
	}
	return distinct(searches)
}

func learned(learner learn.Method, scaling scale.Method) Search {
	return Search{Space{Scaling: scaling, Learner: learner}, learner.Distance()}
}

func plain(scaling scale.Method, distance metric.Distance) Search {
	return Search{Space{Scaling: scaling}, distance}
}

// wideSearches returns the default search: few settings, which suit unlike tables. Screen
// drops those that do not suit the table at hand.
func (o Options) wideSearches(baseline Search) []Search {
	searches := []Search{baseline}
	for _, s := range plainSearches {
		searches = append(searches, s.Search)
	}
	weighed := scale.Rank
	if o.Measure.Numeric() { // Ranks hide how far out a cell lies, and a far target often goes with that.
		weighed = scale.Mixed
	}
	for _, search := range []Search{learned(learn.Weights, weighed), learned(learn.Discriminant, scale.Mixed), learned(learn.Matrix, scale.Mixed)} {
		if o.Learners == nil || slices.Contains(o.Learners, search.Learner) {
			searches = append(searches, search)
		}
	}
	return distinct(searches)
}

func (o Options) check(p Plan) error {
	switch {
	case len(p.Searches) == 0 || len(p.Rules) == 0:
		return errors.New("an empty list leaves nothing to compare; fill it, or remove its key to get the default")
	case p.Rules[0].K < 1:
		return fmt.Errorf("k = %d is no number of neighbours; use a whole number from 1", p.Rules[0].K)
	case o.Rows < 0 || o.Rows == 1:
		return fmt.Errorf("%d is no number of rows to score; use 2 or more", o.Rows)
	case slices.Contains(o.Ties, knn.Published) && p.Arranges():
		return errors.New("the published tie rule follows the order of rows, so it takes equal votes on classes, with no learner or sample; leave it out")
	case slices.ContainsFunc(o.Reductions, func(r reduce.Options) bool { return r.Method.ReadsLabels() }) && o.Measure.Numeric():
		return errors.New("a reduction that reads the label needs classes; for a number use pca, or learned weights")
	}
	return nil
}

func (p Plan) checkSearches() error {
	for _, s := range p.Searches {
		if err := s.Reduction.CheckBefore(s.Distance); err != nil {
			return err
		}
	}
	return nil
}

// Depth returns how many neighbours each search must find.
func (p Plan) Depth() int { return score.Depth(p.Rules...) }

// Arranges reports whether the plan needs a table from dataset.Arrange: to draw a sample,
// or because it sums fractions, whose last bits would follow the order of rows and columns.
func (p Plan) Arranges() bool {
	return p.Wide || p.Rows < AllRows || p.Measure.Numeric() || p.Learns() || p.Baseline.Votes != score.Equal ||
		slices.ContainsFunc(p.Rules, func(r score.Rule) bool { return r.Votes != score.Equal })
}

// Learns reports whether any search has a learner.
func (p Plan) Learns() bool {
	return slices.ContainsFunc(p.Searches, func(s Search) bool { return s.Learner != learn.None })
}

// JobOf returns how a search is scored. The default search also ranks its baseline.
func (p Plan) JobOf(s Search) score.Job {
	job, rule := p.Job, p.Baseline.Rule
	listed := slices.ContainsFunc(job.Rules, func(r score.Rule) bool { return r.K == rule.K && r.Votes == rule.Votes })
	if p.Wide && s == p.Baseline.Search && !listed && score.Depth(rule) <= p.Depth() {
		job.Rules = append(slices.Clone(job.Rules), rule)
	}
	return job
}

// given returns a list, or the usual one if it is nil.
func given[T any](list []T, usual ...T) []T {
	if list == nil {
		return usual
	}
	return list
}

func rising[T cmp.Ordered](list []T) []T { return slices.Compact(slices.Sorted(slices.Values(list))) }

func distinct[T comparable](list []T) (first []T) {
	for _, item := range list {
		if !slices.Contains(first, item) {
			first = append(first, item)
		}
	}
	return first
}

// Unscaled returns the distances that must take a table's cells as they are, and refuse
// negative ones. They are checked before the rows are arranged, so that a message names the row.
func (p Plan) Unscaled() (distances []metric.Distance) {
	searches := []Search{p.Baseline.Search}
	if !p.Wide {
		searches = append(searches, p.Searches...)
	}
	for _, s := range searches {
		if p.Arranges() && s.Space == (Space{Scaling: scale.None}) && s.Distance.NonNegative() {
			distances = append(distances, s.Distance)
		}
	}
	return distances
}

// LargestK returns the largest k that a table must have room for.
func (p Plan) LargestK() int {
	if p.TrimKs {
		return 1
	}
	return slices.MaxFunc(p.Rules, func(a, b score.Rule) int { return a.K - b.K }).K
}
