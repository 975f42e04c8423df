// Package vote classifies each row by the votes of its neighbours, and scores the result.
package vote

import (
	"context"
	"fmt"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/sys/option"
)

// LeaveOneOut scores every label, k and tie rule from one search of p, which
// has no queries of its own. Both results are ordered by rule, label and k.
func LeaveOneOut(ctx context.Context, lists *knn.Lists, p knn.Problem, rules []knn.TieRule, ks []int, labels dataset.Labels) (score.Summaries, score.Results, error) {
	return InFolds(ctx, []*knn.Lists{lists}, []knn.Problem{p}, nil, rules, ks, labels)
}

// InFolds is LeaveOneOut where each fold sees the rows in columns of its own. Row i
// gets its votes from search foldOf[i]; a single search needs no foldOf.
func InFolds(ctx context.Context, lists []*knn.Lists, problems []knn.Problem, foldOf []uint8, rules []knn.TieRule, ks []int, labels dataset.Labels) (score.Summaries, score.Results, error) {
	if err := CheckK(slices.Max(ks), problems[0].Rows.Rows, problems[0].Groups); err != nil {
		return nil, nil, err
	}
	var summaries score.Summaries
	var results score.Results
	for _, rule := range rules {
		tallies := make([]*Tally, len(labels)*len(ks))
		for i := range tallies {
			tallies[i] = NewTally(labels[i/len(ks)])
		}
		for fold, p := range problems {
			err := lists[fold].Ballots(ctx, p, rule, ks, labels, func(b knn.Ballot) {
				if foldOf == nil || int(foldOf[b.Query]) == fold {
					tallies[b.Label*len(ks)+b.K].Add(b)
				}
			})
			if err != nil {
				return nil, nil, err
			}
		}
		for i, tally := range tallies {
			setting := score.Setting{Label: i / len(ks), K: ks[i%len(ks)], Ties: string(rule)}
			summary, outcomes := tally.Finish(setting)
			summaries = append(summaries, summary)
			results = append(results, score.Result{Setting: setting, Outcomes: outcomes})
		}
	}
	return summaries, results, nil
}

// CheckK refuses a k beyond the other rows, and groups that leave a row no voter.
// A row that has fewer than k rows outside its group gets the votes of them all.
func CheckK(k, rows int, groups dataset.Groups) error {
	switch {
	case rows < 2:
		return fmt.Errorf("leaving one row out needs at least 2 rows, and the table has %d", rows)
	case k > rows-1:
		return fmt.Errorf("k = %d, but each row has only %d other rows to vote for it; use a %w of %d or less", k, rows-1, option.K, rows-1)
	case len(groups) > 0 && slices.Min(groups) == slices.Max(groups):
		return fmt.Errorf("all %d rows are in one group, so none may vote for another; use another %w column, or %s if the rows are copies",
			rows, option.Group, option.Duplicates.With("keep"))
	}
	return nil
}
