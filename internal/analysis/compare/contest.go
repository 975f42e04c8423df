// Package compare picks the best of many nearest-neighbour settings, and says
// whether it really beats a default. Contest judges settings that are already
// scored, as the stages have them, and Run starts from a table.
package compare

import (
	"context"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/search/knn"
)

// An Entrant is a setting with its leave-one-out outcomes.
type Entrant struct {
	verdict.Setting
	Outcomes score.Outcomes
	Lists    func() (*knn.Lists, error) // Few settings need their lists.
}

// Voters returns the rows that vote for each row.
func (e Entrant) Voters() (bootstrap.Voters, error) {
	lists, err := e.Lists()
	return func(dst []int32, row int) []int32 { return lists.Voters(dst, row, e.K) }, err
}

// SortPlainestFirst makes the setting that is nearest to the default win a draw.
func SortPlainestFirst(tried []Entrant) {
	slices.SortFunc(tried, func(a, b Entrant) int { return verdict.Plainer(a.Setting, b.Setting) })
}

// Baseline is the setting to beat, with its search. The contest scores it, so it
// need not be among those tried.
type Baseline struct {
	verdict.Setting
	Problem knn.Problem
	Lists   *knn.Lists
}

// A Contest is the settings that were tried on one label.
type Contest struct {
	Measure  score.Measure
	Ties     knn.TieRule
	Truth    dataset.Label
	Tried    []Entrant // Of two that score alike, the earlier wins.
	Baseline Baseline
	Leaders  int // How many of the best get an interval. If 0, neither does the baseline.
}

// Finding is a contest's result. Its Ranking and Scores index Tried.
type Finding struct {
	verdict.Verdict
	Tried   []Entrant
	Leaders []Standing // Best first.
	Default Standing
}

// Standing is a setting's score with its 95% interval.
type Standing struct {
	verdict.Setting
	Rank             int // From 1, or 0 for a default that is not among those tried.
	Score, Low, High float64
}

// Judge ranks the settings and tests the best.
func (c Contest) Judge(ctx context.Context, resamples *bootstrap.Resamples) (f Finding, err error) {
	labels, base := dataset.Labels{c.Truth}, c.Baseline
	_, results, err := vote.LeaveOneOut(ctx, base.Lists, base.Problem, []knn.TieRule{c.Ties}, []int{base.K}, labels)
	if err != nil {
		return f, err
	}
	usual := Entrant{base.Setting, results[0].Outcomes, func() (*knn.Lists, error) { return base.Lists, nil }}
	test := verdict.Contest{Measure: c.Measure, Truth: c.Truth, Default: verdict.Candidate{Outcomes: usual.Outcomes, Voters: usual.Voters}}
	for _, e := range c.Tried {
		test.Candidates = append(test.Candidates, verdict.Candidate{Outcomes: e.Outcomes, Voters: e.Voters})
	}
	f.Tried = c.Tried
	if f.Verdict, err = test.Judge(ctx, resamples); err != nil || c.Leaders == 0 {
		return f, err
	}
	stand := func(e Entrant) (Standing, error) {
		lists, err := e.Lists()
		if err != nil {
			return Standing{}, err
		}
		result := results[0]
		result.K, result.Outcomes = e.K, e.Outcomes
		estimates, err := resamples.Estimates(ctx, c.Measure, labels, score.Results{result}, lists.Voters)
		if err != nil {
			return Standing{}, err
		}
		rank := 1 + slices.IndexFunc(f.Ranking, func(i int) bool { return c.Tried[i].Setting == e.Setting })
		return Standing{e.Setting, rank, estimates[0].Value, estimates[0].Low, estimates[0].High}, nil
	}
	f.Leaders = make([]Standing, min(c.Leaders, len(c.Tried)))
	for place := range f.Leaders {
		if f.Leaders[place], err = stand(c.Tried[f.Ranking[place]]); err != nil {
			return f, err
		}
	}
	f.Default, err = stand(usual)
	return f, err
}
