package knn

import (
	"context"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/inverted"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// An Index lays rows out once, for any number of searches under one distance. It is
// safe for concurrent use. Its rows and queries must have passed CheckFinite.
type Index struct {
	rows *matrix.Dense // As prepared.
	// One of these is set.
	laidOut  *index
	inverted *inverted.Index
	distance metric.Distance
}

// NewIndex borrows rows, which has at least one.
func NewIndex(ctx context.Context, rows *matrix.Dense, d metric.Distance) (*Index, error) {
	p, err := Problem{Rows: rows}.inCheaperForm(Options{}).prepare(ctx, d)
	if err != nil {
		return nil, err
	}
	if p.Rows.Sparse != nil {
		return &Index{rows: p.Rows, inverted: inverted.New(p.Rows, d), distance: d}, nil
	}
	x := newIndex(ctx, p, cpu.Best)
	x.root() // Now, under this context, and not in the first search.
	return &Index{rows: p.Rows, laidOut: x, distance: d}, nil
}

// Search returns each query's k nearest rows and its distances to them. If queries
// is nil, each row of the index is a query and is left out of its own list.
func (x *Index) Search(ctx context.Context, queries *matrix.Dense, k int) (lists *Lists, distances *matrix.Dense, err error) {
	p := Problem{Rows: x.rows, Queries: queries}
	if err := p.check(k); err != nil {
		return nil, nil, err
	}
	if queries != nil {
		if queries, err = inFormOf(x.rows, queries); err != nil {
			return nil, nil, err
		}
		if p.Queries, err = x.distance.PrepareNew(ctx, queries); err != nil {
			return nil, nil, err
		}
	}
	lists = newLists(x.distance, k, p.queries().Rows)
	if x.inverted != nil {
		if err := (sparseSearch{p, x.inverted}).fill(&workDone{ctx: ctx}, lists); err != nil {
			return nil, nil, err
		}
	} else if p.queries().Rows > 0 {
		asked := x.laidOut.withQueries(ctx, p)
		plans := []*distancePlan{{estimator: asked.newEstimator(x.distance), answer: &answer{lists: lists}}}
		if err := runPasses(ctx, plan(ctx, asked, plans, Options{}), Options{}); err != nil {
			return nil, nil, err
		}
	}
	return lists, lists.measure(ctx, p, k, (*metric.Measure).Distances), nil
}
