package knn

import (
	"cmp"
	"context"
	"slices"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// A small p may be shortlisted by the power's tangent (see tile.Filter.Tangent), which is
// quicker but needs longer shortlists. Where few gaps are 0, the tangents of all small p order
// pairs alike, so those of the least p can serve the others, which are then its followers.

// Above mostTangentP a tangent misjudges too many pairs to be worth a trial, and beyond
// mostTangentDepth its shortlists are too long.
const mostTangentP, mostTangentDepth = 0.25, 128

func maySumTangents(d metric.Distance, depth int) bool {
	return d.Base().P <= mostTangentP && depth <= mostTangentDepth
}

// tryTangent is tryTree for a small p on its tangent, if the quicker kernel repays the
// longer shortlists. Otherwise it leaves the plan as it was.
func (m *distancePlan) tryTangent(ctx context.Context, o Options) bool {
	if !maySumTangents(m.distance, m.answer.lists.Depth) || m.filter.P != m.distance.P || m.path == cpu.Portable && !o.tangents {
		return false
	}
	coarse := m.tryCoarse(ctx, m.filter.Tangent())
	if !o.tangents && coarse.coarseCycles > coarse.summed*(m.filter.Cost()-coarse.filter.Cost()) {
		return false
	}
	*m = *coarse
	return true
}

// tryCoarse returns the plan for the same distance on a filter of tangents.
func (m *distancePlan) tryCoarse(ctx context.Context, tangents *tile.Filter) *distancePlan {
	const entryCycles = 30 // For the offers that one more place in a shortlist lets in.
	coarse := &distancePlan{estimator: m.onTangents(tangents), answer: m.answer}
	unproven := coarse.tryTree(ctx)
	width := float64(coarse.shape.Width)
	perEntry := entryCycles + width/4 + float64(m.columns())*metric.CellCycles(m.distance, m.path)/4
	coarse.coarseCycles = tile.Side*(width-float64(wholeWidth(m.answer.lists.Depth+3)))*perEntry + 3*unproven*coarse.summed*coarse.finer.filter.Cost()
	return coarse
}

// attachFollowers returns the plans that need shortlists of their own.
func attachFollowers(ctx context.Context, plans []*distancePlan, o Options) []*distancePlan {
	small := slices.DeleteFunc(slices.Clone(plans), func(m *distancePlan) bool { return !m.sumsTangents() || m.unlifted != nil })
	if len(small) < 2 {
		return plans
	}
	slices.SortFunc(small, func(a, b *distancePlan) int { return cmp.Compare(a.distance.P, b.distance.P) })
	leader, following := small[0], make([]*distancePlan, len(small)-1)
	parallel.For(ctx, len(following), func(i int) { following[i] = small[1+i].tryCoarse(ctx, leader.filter) })
	for i, follower := range following {
		// Beside the leader's, a tangent of its own would add about a third to the scan.
		if own := small[1+i]; o.tangents || follower.coarseCycles < own.coarseCycles+leader.coarseCycles+min(own.treeCycles, own.denseCycles)/3 {
			leader.followers = append(leader.followers, follower)
			leader.shape.Width, leader.shape.Slack = max(leader.shape.Width, follower.shape.Width), max(leader.shape.Slack, follower.shape.Slack)
			plans = slices.DeleteFunc(plans, func(m *distancePlan) bool { return m == own })
		}
	}
	return plans
}

// readers returns the plans that are answered from m's shortlists.
func (m *distancePlan) readers() []*distancePlan { return append([]*distancePlan{m}, m.followers...) }
