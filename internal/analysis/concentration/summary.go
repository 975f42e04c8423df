package concentration

import (
	"math"
	"slices"

	"whichnorm/internal/search/metric"
)

// moments describes distances in a unit of 2^logUnit, because at p = 0.01 the
// distances themselves, or their squares, soon pass the range of float64.
type moments struct {
	count, logUnit   float64
	mean, deviations float64 // The second is the sum of squared deviations from the first.
}

func (m moments) inUnit(logUnit float64) moments {
	if m.mean > 0 {
		shrink := math.Exp2(m.logUnit - logUnit)
		m.mean, m.deviations = m.mean*shrink, m.deviations*shrink*shrink
	}
	m.logUnit = logUnit
	return m
}

// plus pools two sets of distances, by the formula of Chan, Golub and LeVeque.
func (m moments) plus(other moments) moments {
	if other.count == 0 {
		return m
	}
	if m.mean == 0 || other.mean > 0 && other.logUnit > m.logUnit {
		m = m.inUnit(other.logUnit)
	}
	other = other.inUnit(m.logUnit)
	step, share := other.mean-m.mean, other.count/(m.count+other.count)
	m.deviations += other.deviations + float64(step*step*m.count*share)
	m.mean += float64(step * share)
	m.count += other.count
	return m
}

// variation returns the coefficient of variation, or NaN where all distances are 0.
func (m moments) variation() float64 { return math.Sqrt(m.deviations/(m.count-1)) / m.mean }

type measuredPair struct {
	Pair
	key metric.Key
}

// extremes keeps the nearest and the farthest pair offered, in whatever order.
type extremes struct {
	nearest, farthest measuredPair
	offered           bool
}

func (e *extremes) offer(p measuredPair) {
	before := func(other measuredPair) bool {
		return !e.offered || p.key == other.key && slices.Compare(p.Pair[:], other.Pair[:]) < 0
	}
	if p.key < e.nearest.key || before(e.nearest) {
		e.nearest = p
	}
	if p.key > e.farthest.key || before(e.farthest) {
		e.farthest = p
	}
	e.offered = true
}

func (e *extremes) join(other extremes) {
	if other.offered {
		e.offer(other.nearest)
		e.offer(other.farthest)
	}
}
