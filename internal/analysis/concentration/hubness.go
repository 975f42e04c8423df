package concentration

import (
	"context"
	"math"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
)

// HubnessK is the number of neighbours that the studies count.
const HubnessK = 11

// wholeVote is the unit of a count. Sums of whole numbers do not depend on their order.
const wholeVote = 1 << 32

// Hubness returns the skewness m₃ / m₂^1.5, from the central moments of how often each row is
// among the others' k nearest. Rows that tie for the last places share them, so
// the order of rows does not matter. ok is false where all rows are equally
// frequent. lists answers p, which has no query rows.
func Hubness(ctx context.Context, lists *knn.Lists, p knn.Problem, k int) (skewness float64, ok bool, err error) {
	// With a class for each distinct row, a ballot names the neighbours and their
	// shares, and stays short where rows have many copies. Copies are equally frequent.
	var groups []int32
	if len(p.Groups) > 0 {
		groups = p.Groups
	}
	classOf, firstRows := matrix.Distinct(ctx, p.Rows, groups)
	label := dataset.Label{Classes: make([]string, len(firstRows)), ClassOf: classOf}
	counts, total := make([]int64, len(firstRows)), int64(0)
	err = lists.Ballots(ctx, p, knn.Shared, []int{k}, dataset.Labels{label}, func(b knn.Ballot) {
		for _, vote := range b.Votes {
			share := int64(vote.Weight * wholeVote)
			counts[vote.Class] += share
			total += share
		}
	})
	copies, n := make([]float64, len(firstRows)), float64(p.Rows.Rows)
	for _, class := range classOf {
		copies[class]++
	}
	var m2, m3 float64
	for class, count := range counts {
		deviation := (float64(count)/copies[class] - float64(total)/n) / wholeVote
		m2 += deviation * deviation * copies[class] / n
		m3 += deviation * deviation * deviation * copies[class] / n
	}
	// Rounding the shares moves a count by less than n / wholeVote.
	if err != nil || math.Sqrt(m2) <= n/wholeVote {
		return 0, false, err
	}
	return m3 / (m2 * math.Sqrt(m2)), true, nil
}
