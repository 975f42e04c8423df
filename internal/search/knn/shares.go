package knn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
)

// rowSums serves a distance that follows from l1's share of the two rows' sums, such as
// minmax. Its values are these shares, since l1 alone orders rows too differently.
type rowSums struct {
	// Each slot's sum, rescaled and rounded up.
	queries, known []float32
}

// Below leastShareColumns, near rows have like sums and l1 serves. With fewer queries than
// leastShareBlocks hold, adding up the known rows would take longer than the search.
const leastShareColumns, leastShareBlocks = 3, 2

// newRowSums returns nil where values are to be l1 itself.
func (x *index) newRowSums(d metric.Distance) *rowSums {
	if !d.IsShare() || x.columns() < leastShareColumns || x.queries.blocks < leastShareBlocks {
		return nil
	}
	sumsOf := func(l *layout) []float32 {
		sums := make([]float32, len(l.rows))
		for slot, row := range l.rows {
			if sums[slot] = 0x1p-100; row >= 0 { // The floor keeps 0/0 away.
				sums[slot] += float32(floats.Sum(l.data.Row(int(row))) * x.rescaling.scale * (1 + 0x1p-22))
			}
		}
		return sums
	}
	sums := &rowSums{known: sumsOf(x.known)}
	if sums.queries = sums.known; !x.leavesOneOut() {
		sums.queries = sumsOf(x.queries)
	}
	return sums
}

// maxShare is maxEstimate for shares. The filter's margin counts most against the
// least divisor, which is the query's own sum.
func (s *estimator) maxShare(bound metric.Key, slot int) tile.Value {
	own := float64(s.sums.queries[slot])
	l1 := s.filter.MaxEstimate(s.distance.MaxShare(bound)*(1+keyError)*own, float64(s.queries.lengths[slot]))
	return tile.RoundUp(float64(l1.Float())/own*(1+0x1p-21) + 0x1p-126)
}

// boxShares turns the l1 distances to boxes into the least shares of the rows in them:
// a row's sum exceeds the query's by at most their distance.
func boxShares(shares, values *tile.Values, sums *[tile.Side]float32) {
	for i, v := range values {
		shares[i] = tile.Value(math.Float32bits(v.Float() / (2*sums[i%tile.Side] + v.Float())))
	}
}
