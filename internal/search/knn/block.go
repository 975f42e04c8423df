package knn

import (
	"context"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

// A blockSearch walks an index's tree for one block of new rows, for which a trial would be
// the whole search. Setting it up takes longer than the walk, so it serves block after block.
type blockSearch struct {
	distancePlan
	span       float64 // That of the rows and queries for which the estimator was made.
	shortlists blockLists
	scanner    *treeScanner
	selector   *selector
}

func (x *index) newBlockSearch(ctx context.Context, p Problem, lists *Lists) *blockSearch {
	asked := x.withQueries(ctx, p)
	b := &blockSearch{distancePlan: distancePlan{estimator: asked.newEstimator(lists.Distance), answer: new(answer)}, span: asked.span()}
	b.scanner, b.selector = asked.newTreeScanner(), newSelector(b.estimator, lists)
	return b
}

// search fills the lists, which record their keys, and returns the distances and the walk's cycles.
func (b *blockSearch) search(ctx context.Context, p Problem, lists *Lists) (distances *matrix.Dense, cycles float64, err error) {
	l := b.queries
	l.data = p.Queries
	for lane := range l.rows {
		if l.rows[lane] = -1; lane < l.data.Rows {
			l.rows[lane] = int32(lane)
		}
	}
	l.fill(0, l.rows[:l.data.Rows], func(int32) int32 { return -1 }, &b.rescaling)

	b.answer.lists, b.selector.recorder, b.selector.unproven = lists, newRecorder(lists, b.selector.measure), nil
	b.shape, b.scanner.cycles = b.widestShape(), 0
	b.shortlists.reset(l, Blocks{0, 1}, []*distancePlan{&b.distancePlan})
	b.scanner.scan(b.estimator, 0, b.shortlists)
	b.selector.selectBlock(b.shortlists, 0, 0)
	if s := b.selector; s.unproven != nil || s.pending != nil {
		b.answer.selectors = []*selector{s}
		if err := b.answer.finish(ctx, b.estimator); err != nil {
			return nil, 0, err
		}
	}
	distances = matrix.Borrow(p.Count(), lists.Depth, lists.keys)
	lists.convertKeys(distances, Blocks{0, p.Count()}, p, b.selector.measure, (*metric.Measure).Distances)
	return distances, b.scanner.cycles, nil
}
