package compare

import (
	"context"
	"slices"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/search/metric"
)

const (
	// trialRows is the size of the table on which searches are tried before a large one.
	trialRows = 1000
	// leastScreened is the number of rows from which a trial costs less than it saves.
	leastScreened = 2 * sampleRows
)

// Dropped lists the searches that a trial showed to be hopeless, each with its best entry
// there, and those that were never tried, whose N is 0.
type Dropped []Entry

// Has reports whether a search was dropped.
func (d Dropped) Has(s Search) bool {
	return slices.ContainsFunc(d, func(e Entry) bool { return e.Search == s })
}

// Screen drops from the default search what does not suit the table, and what is hopeless in
// a contest on a large table's first rows. It keeps the baseline, and the three norms that the score against p needs.
func (c Contest) Screen(ctx context.Context) (dropped Dropped, err error) {
	if !c.Wide {
		return nil, nil
	}
	if dropped = append(c.unsuited(ctx), c.needlessWeights(ctx)...); c.Table.Features.Rows < leastScreened {
		return dropped, nil
	}
	trial := c
	trial.Table = c.Table.Head(trialRows)
	if trial.Units = UnitsOf(ctx, trial.Table, trialRows); score.Check(trial.Table.Labels, trial.Table.Groups, 1) != nil {
		return dropped, nil
	}
	tried, err := trial.try(ctx, slices.DeleteFunc(slices.Clone(c.Searches), dropped.Has))
	if err != nil {
		return nil, err
	}
	kept := []Search{c.Baseline.Search, plain(scale.Mixed, metric.Norm(0.5)), plain(scale.Mixed, metric.Norm(1)), plain(scale.Mixed, metric.Norm(2))}
	leader := best(trial.entries(0, tried))
	for _, t := range tried {
		if own := best(trial.entries(0, []Tried{t})); !slices.Contains(kept, t.Search) && verdict.Hopeless(own.Evidence, leader.Evidence) {
			dropped = append(dropped, own)
		}
	}
	return dropped, nil
}

func best(entries []Entry) Entry { return entries[verdict.Rank(evidenceOf(entries))[0]] }
