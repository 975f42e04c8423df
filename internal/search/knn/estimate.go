package knn

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
)

// An estimator is the float32 filter that shortlists for a distance, with what it
// takes to turn a bound on exact keys into a limit on the filter's values.
type estimator struct {
	*index
	distance metric.Distance
	filter   *tile.Filter
	kernel   func() *tile.Kernel
	grid     *tile.Grid // If set, values come from products on it, not from the filter.
	// sumsBase is set where the filter sums the very terms of the distance's Base. Its
	// key times unit, if that is finite and not 0, is then the sum of the rescaled rows.
	sumsBase bool
	unit     float64
	exact    bool       // Values are keys of the rescaled rows, with no error.
	sums     *rowSums   // If set, values are divided by them.
	finer    *estimator // If set, values are coarse, and second scans take those of this one.
	unlifted *index     // If set, the index has faint columns lifted, and this one has not.
}

func (x *index) newEstimator(d metric.Distance) *estimator {
	p := d.Base().P
	switch {
	case p != 2 && x.countsGaps(d): // At p = 2 a product is quicker still.
		p = 1
	case p > tile.MaxP:
		p = math.Inf(1) // No gap exceeds the distance.
	}
	s := x.estimatorWith(d, p)
	s.sums = x.newRowSums(d)
	return s
}

// countsGaps reports whether every gap is 0 or 1, so that the key is the same for every finite p.
func (x *index) countsGaps(d metric.Distance) bool {
	return d.Family == metric.FamilyLp && !math.IsInf(d.P, 1) && x.span() == 1
}

func (x *index) estimatorWith(d metric.Distance, p float64) *estimator {
	s := &estimator{index: x, distance: d, filter: tile.NewFilter(p, x.columns())}
	s.kernel = sync.OnceValue(func() *tile.Kernel { return tile.NewKernel(x.path, s.filter) })
	sameKey := d == metric.Norm(p) || p == 1 && x.countsGaps(d)
	s.sumsBase = sameKey || d.Base() == metric.Norm(p)
	s.unit = math.Exp2(s.degree() * x.rescaling.logScale)
	s.exact = sameKey && s.filter.ExactOn(0) && s.filter.ExactOn(x.span())
	return s
}

func (s *estimator) byLargestGap() bool { return math.IsInf(s.filter.P, 1) }

// degree returns the power of the distance that values are proportional to.
func (s *estimator) degree() float64 {
	if s.byLargestGap() {
		return 1
	}
	return s.filter.P
}

// onGrid returns a Euclidean estimator that takes its values from products.
func (s *estimator) onGrid() *estimator {
	rounded := *s
	rounded.grid, rounded.exact, rounded.finer = s.index.grid(), false, s
	return &rounded
}

// onTangents returns an estimator for a small p that sums the tangents of that or a lesser p.
func (s *estimator) onTangents(tangents *tile.Filter) *estimator {
	coarse := *cmp.Or(s.finer, s)
	coarse.filter, coarse.finer, coarse.sumsBase = tangents, cmp.Or(s.finer, s), tangents.P == s.distance.P
	coarse.kernel = sync.OnceValue(func() *tile.Kernel { return tile.NewKernel(s.path, tangents) })
	return &coarse
}

func (s *estimator) sumsTangents() bool { return s.finer != nil && s.grid == nil }

// keyError covers the rounding of float64 keys and of the conversions below.
const keyError = 1e-9

// sum bounds what the filter estimates, for the rows whose key from the query in
// a slot is at most bound.
func (s *estimator) sum(bound metric.Key, slot int) float64 {
	if s.distance.Family != metric.FamilyLp {
		bound = s.distance.MaxBaseKey(bound, s.queryIn(slot))
	}
	if s.sumsBase && bound.Plain() && s.unit > 0x1p-1000 && s.unit < 0x1p1000 {
		return float64(bound) * s.unit * (1 + keyError)
	}
	logDistance := bound.Log2()
	if p := s.distance.Base().P; !math.IsInf(p, 1) {
		logDistance /= p
	}
	sum := math.Exp2((logDistance+s.rescaling.logScale)*s.degree()) * (1 + keyError)
	if s.filter.P < s.distance.Base().P { // The mean of the lesser powers is at most that of the greater.
		sum *= math.Pow(float64(s.columns()), 1-s.filter.P/s.distance.Base().P)
	}
	return sum
}

// maxEstimate returns the greatest value that a row can have whose key from the query
// in a slot is at most bound.
func (s *estimator) maxEstimate(bound metric.Key, slot int) tile.Value {
	if s.sums != nil {
		return s.maxShare(bound, slot)
	}
	sum, length := s.sum(bound, slot), float64(s.queries.lengths[slot])
	if s.grid != nil {
		return s.grid.MaxEstimate(sum, length)
	}
	return s.filter.MaxEstimate(sum, length)
}

// exactKey returns the key that a value of an exact estimator stands for.
func (s *estimator) exactKey(v tile.Value) metric.Key { return metric.Key(float64(v.Float()) / s.unit) }

// decides reports whether a shortlist's values alone prove the order of its first
// rows, down to depth, and that none of them ties.
func (s *estimator) decides(slot int, entries []tile.Entry, limit tile.Value, depth int) bool {
	// Values with a clamped cell are too small. Below this size no cell is clamped.
	const largest = tile.MaxCell / 1024
	next, length := min(entries[depth].Value(), limit), s.queries.lengths[slot]
	if s.distance != metric.Norm(s.filter.P) || s.grid != nil || s.numberOf != nil || !(entries[depth-1].Value().Float() < largest && length < largest) {
		return false
	}
	ratio := s.filter.Separation(entries[0].Value(), float64(length))
	for _, entry := range slices.Backward(entries[:depth]) {
		if !(entry.Value().Float()*ratio < next.Float()) {
			return false
		}
		next = entry.Value()
	}
	return true
}
