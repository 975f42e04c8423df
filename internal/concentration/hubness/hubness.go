// Package hubness measures how unevenly rows turn up as other rows' neighbours.
package hubness

import (
	"context"
	"math"

	"whichnorm/internal/dataset"
	"whichnorm/internal/knn"
)

// K is the number of neighbours that the studies count.
const K = 11

// wholeVote is the unit of a count. Sums of whole numbers do not depend on their order.
const wholeVote = 1 << 32

// Skewness returns m₃ / m₂^1.5, from the central moments of how often each row is
// among the others' k nearest. Rows that tie for the last places share them, so
// the order of rows does not matter. ok is false where all rows are equally
// frequent. lists answers p, which has no query rows.
func Skewness(ctx context.Context, lists *knn.Lists, p knn.Problem, k int) (skewness float64, ok bool, err error) {
	// With a class for each row, a ballot names the neighbours and their shares.
	n := p.Rows.Rows
	self := dataset.Label{Classes: make([]string, n), ClassOf: make([]int32, n)}
	for row := range self.ClassOf {
		self.ClassOf[row] = int32(row)
	}
	counts, total := make([]int64, n), int64(0)
	err = lists.Ballots(ctx, p, knn.Shared, []int{k}, dataset.Labels{self}, func(b knn.Ballot) {
		for _, vote := range b.Votes {
			share := int64(vote.Weight * wholeVote)
			counts[vote.Class] += share
			total += share
		}
	})
	var m2, m3 float64
	for _, count := range counts {
		deviation := (float64(count) - float64(total)/float64(n)) / wholeVote
		m2 += float64(deviation*deviation) / float64(n)
		m3 += float64(deviation*deviation*deviation) / float64(n)
	}
	// Rounding the shares moves a count by less than n / wholeVote.
	if err != nil || math.Sqrt(m2) <= float64(n)/wholeVote {
		return 0, false, err
	}
	return m3 / (m2 * math.Sqrt(m2)), true, nil
}
