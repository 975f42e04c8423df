package score

import (
	"cmp"
	"math/bits"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/sys/packed"
)

// A Tally scores the ballots of one rule, in whatever order they come.
type Tally interface {
	// Add records a row's ballot, which must hold a vote.
	Add(row int, b knn.Ballot)
	// Finish returns the scores, once every row has been added.
	Finish() Summary
	// influence returns the derivative of a measure by each row's weight. For accuracy
	// that is (credit - accuracy) / n.
	influence(m Measure) []float64
	// signals returns each row's part of the covariance of predictions and labels.
	signals() []float64
}

// NewTally returns an empty tally for rows with the given labels.
func NewTally(truth dataset.Label) Tally {
	if truth.Numeric() {
		return &numberTally{truth: truth.Values, predicted: make([]float64, len(truth.Values))}
	}
	return newClassTally(truth, false)
}

type classTally struct {
	truth    dataset.Label
	counts   []int
	tiedRows int
	// The votes from rows' own classes, in fixed point, which no order of addition rounds.
	ownWhole, ownFraction uint64
	curves                rocCurves

	outcomes Outcomes
	missOf   map[string]int // By the winners followed by the class.
	lastMiss []int          // For each class, its latest miss plus one: most rows need no map.
	winners  []int32

	// Only a verdict needs the rest. With F a row's shares of the votes, Y its one-hot class
	// and π the classes' shares of the rows, they are |F - Y|², F·(Y - π), and the sum of F.
	brier, lean, totalShares []float64
}

func newClassTally(truth dataset.Label, judged bool) *classTally {
	classes, rows := len(truth.Classes), len(truth.ClassOf)
	t := &classTally{truth: truth, counts: truth.Counts(), missOf: make(map[string]int), lastMiss: make([]int, classes), curves: newROCCurves(truth)}
	if judged {
		t.brier, t.lean, t.totalShares = make([]float64, rows), make([]float64, rows), make([]float64, classes)
	}
	return t
}

func (t *classTally) Add(row int, b knn.Ballot) {
	class := t.truth.ClassOf[row]
	if b.Tied {
		t.tiedRows++
	}
	var own, rival float64
	for _, vote := range b.Votes {
		if vote.Class == class {
			own = vote.Weight
		} else if vote.Weight > rival {
			rival = vote.Weight
		}
		t.curves.add(row, vote.Class, vote.Weight/b.Total)
	}
	whole := int64(own)
	var carry uint64
	t.ownFraction, carry = bits.Add64(t.ownFraction, uint64(int64((own-float64(whole))*0x1p63))<<1, 0)
	t.ownWhole += uint64(whole) + carry
	if t.brier != nil {
		t.addShares(row, b, own/b.Total)
	}
	if rival < own*(1-rounding) {
		return
	}
	t.winners = Winners(t.winners, b.Votes)
	miss := &t.outcomes[t.findMiss(class)]
	miss.Rows = append(miss.Rows, int32(row))
}

func (t *classTally) addShares(row int, b knn.Ballot, own float64) {
	var squares, usual float64
	for _, vote := range b.Votes {
		share := onGrid(vote.Weight / b.Total)
		squares += onGrid(share * share)
		usual += onGrid(share * float64(t.counts[vote.Class]) / float64(len(t.brier)))
		t.totalShares[vote.Class] += share
	}
	t.brier[row], t.lean[row] = squares-2*onGrid(own)+1, onGrid(own)-usual
}

// onGrid rounds a number below 2 to a multiple of 2^-30. Millions of those add up exactly,
// so their sum does not follow the order of the rows.
func onGrid(x float64) float64 { return (x + 0x1.8p22) - 0x1.8p22 }

// findMiss returns the index of the miss for class and t.winners, adding it if new.
func (t *classTally) findMiss(class int32) int {
	if last := t.lastMiss[class] - 1; last >= 0 && slices.Equal(t.outcomes[last].Winners, t.winners) {
		return last
	}
	key := packed.Bytes(append(t.winners, class))
	i, known := t.missOf[string(key)]
	if !known {
		i = len(t.outcomes)
		t.missOf[string(key)] = i
		t.outcomes = append(t.outcomes, Miss{Class: class, Winners: slices.Clone(t.winners)})
	}
	t.lastMiss[class] = i + 1
	return i
}

func (t *classTally) Finish() Summary {
	slices.SortFunc(t.outcomes, func(a, b Miss) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), slices.Compare(a.Winners, b.Winners))
	})
	margins := t.outcomes.Margins(t.counts)
	s := Summary{
		N: len(t.truth.ClassOf), ClassCounts: t.counts, TiedRows: t.tiedRows, TNNSC: float64(t.ownWhole) + float64(t.ownFraction)*0x1p-64,
		Accuracy: margins.Rate(Accuracy), BalancedAccuracy: margins.Rate(BalancedAccuracy), MacroF1: margins.Rate(MacroF1), AUC: t.curves.area(nil),
	}
	if len(margins) == 2 && margins[0].Rows > 0 && margins[1].Rows > 0 {
		s.Sensitivity, s.Specificity = new(margins[t.truth.Positive].recall()), new(margins[1-t.truth.Positive].recall())
	}
	return s
}

func (t *classTally) influence(m Measure) []float64 {
	if m != AUC {
		return t.outcomes.influence(m, t.truth.ClassOf, t.counts)
	}
	influence := make([]float64, len(t.truth.ClassOf))
	t.curves.area(influence)
	return influence
}

// signals returns (F - mean F)·(Y - π).
func (t *classTally) signals() []float64 {
	n, usual := float64(len(t.lean)), 0.0
	for class, total := range t.totalShares {
		usual += float64(total / n * float64(t.counts[class]) / n)
	}
	signals := make([]float64, len(t.lean))
	for row, class := range t.truth.ClassOf {
		signals[row] = t.lean[row] - (t.totalShares[class]/n - usual)
	}
	return signals
}

// losses returns each row's Brier score, weighted as the rule weighs the row's class.
func (t *classTally) losses(balance float64) []float64 {
	weights, total := classWeights(t.truth, balance), 0.0
	for class, rows := range t.counts {
		total += float64(float64(rows) * weights[class])
	}
	losses := make([]float64, len(t.brier))
	for row, class := range t.truth.ClassOf {
		losses[row] = t.brier[row] * weights[class] / total
	}
	return losses
}
