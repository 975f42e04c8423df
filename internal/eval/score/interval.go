package score

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"whichnorm/internal/eval/bootstrap"
)

// Interval holds a score's true value 95% of the time. Widening is the factor by which it
// allows for neighbours voting on each other.
type Interval struct{ Low, High, Widening float64 }

func (t *classTally) accuracyInterval(accuracy float64, resamples *bootstrap.Resamples, widening float64) Interval {
	lost := make(bootstrap.Losses)
	for _, miss := range t.outcomes {
		loss := 1 - miss.Credit()
		lost[loss] = append(lost[loss], miss.Rows)
	}
	low, high := resamples.Interval(accuracy, lost, widening)
	return Interval{low, high, widening}
}

// normalInterval takes a score's standard error from the rows' influence.
func (s *Scorer) normalInterval(r *Result, tally Tally, influence []float64, widening float64) Interval {
	units := s.units.Count
	half := widening * distuv.StudentsT{Sigma: 1, Nu: float64(max(1, units-1))}.Quantile(0.975) * floats.Norm(s.units.Sums(influence, units), 2)
	classes, _ := tally.(*classTally)
	if classes == nil {
		// An error's distribution is skewed, and that of its logarithm much less so.
		missed := r.MAE
		if s.Measure == R2 {
			missed = 1 - r.R2
		}
		factor := math.Exp(min(half/max(missed, math.SmallestNonzeroFloat64), 10))
		if s.Measure == R2 {
			return Interval{1 - missed*factor, 1 - missed/factor, widening}
		}
		return Interval{missed / factor, missed * factor, widening}
	}
	low, high := bootstrap.RateInterval(r.Score, r.Score-half, r.Score+half, units)
	down, up := classes.unseen(s.Measure, r.Score, s.units.PerClass(classes.truth))
	return Interval{max(0, min(low, r.Score-down)), min(1, max(high, r.Score+up)), widening}
}

// unseen returns how far a mean over classes would fall or rise if the share of one class
// that its units may have missed were all wrong or all right. A small class can hide far
// more than the whole sample does.
func (t *classTally) unseen(measure Measure, value float64, units []int) (down, up float64) {
	margins := t.outcomes.Margins(t.counts)
	for class, m := range margins {
		if m.Rows == 0 {
			continue
		}
		share := 1 - bootstrap.Seen(units[class])
		if measure == AUC {
			share /= float64(max(1, len(margins)-1))
			down, up = max(down, share*value), max(up, share*(1-value))
			continue
		}
		rate, _ := m.term(measure)
		change := func(right float64) float64 {
			moved, _ := Margin{Rows: m.Rows, Right: m.Right + right, Chosen: m.Chosen + right}.term(measure)
			return (moved - rate) / float64(len(margins))
		}
		down, up = max(down, -change(-share*m.Right)), max(up, change(share*(m.Rows-m.Right)))
	}
	return down, up
}
