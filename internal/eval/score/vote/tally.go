package vote

import (
	"cmp"
	"math/bits"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/sys/packed"
)

// rounding is the relative gap below which two classes' votes are equal. Votes
// are multiples of 1/e for an edge of e rows, so unequal ones differ by a
// relative 1/(ke) or more, and equal ones by a few units in the last place.
const rounding = 1e-13

// Winners returns the classes with most votes, rising. It reuses dst.
func Winners(dst []int32, votes []knn.Vote) []int32 {
	var most float64
	for _, vote := range votes {
		most = max(most, vote.Weight)
	}
	dst = dst[:0]
	for _, vote := range votes {
		if vote.Weight >= most*(1-rounding) {
			dst = append(dst, vote.Class)
		}
	}
	if len(dst) > 1 {
		slices.Sort(dst)
	}
	return dst
}

// A Tally scores the ballots of one setting, in whatever order they come.
type Tally struct {
	truth    dataset.Label
	tiedRows int
	// The votes from rows' own classes, in fixed point, which no order of addition rounds.
	ownWhole, ownFraction uint64

	outcomes score.Outcomes
	missOf   map[string]int // By the winners followed by the class.
	lastMiss []int          // For each class, its latest miss plus one: most rows need no map.
	winners  []int32
}

// NewTally returns an empty tally. truth gives the class of each query.
func NewTally(truth dataset.Label) *Tally {
	return &Tally{truth: truth, missOf: make(map[string]int), lastMiss: make([]int, len(truth.Classes))}
}

// Add records one query's ballot. It must hold a vote.
func (t *Tally) Add(ballot knn.Ballot) {
	class := t.truth.ClassOf[ballot.Query]
	if ballot.Tied {
		t.tiedRows++
	}
	var own, rival float64
	for _, vote := range ballot.Votes {
		if vote.Class == class {
			own = vote.Weight
		} else if vote.Weight > rival {
			rival = vote.Weight
		}
	}
	whole := int64(own)
	var carry uint64
	t.ownFraction, carry = bits.Add64(t.ownFraction, uint64(int64((own-float64(whole))*0x1p63))<<1, 0)
	t.ownWhole += uint64(whole) + carry
	if rival < own*(1-rounding) {
		return
	}
	t.winners = Winners(t.winners, ballot.Votes)
	miss := &t.outcomes[t.findMiss(class)]
	miss.Rows = append(miss.Rows, int32(ballot.Query))
}

// findMiss returns the index of the miss for class and t.winners, adding it if new.
func (t *Tally) findMiss(class int32) int {
	if last := t.lastMiss[class] - 1; last >= 0 && slices.Equal(t.outcomes[last].Winners, t.winners) {
		return last
	}
	key := packed.Bytes(append(t.winners, class))
	i, known := t.missOf[string(key)]
	if !known {
		i = len(t.outcomes)
		t.missOf[string(key)] = i
		t.outcomes = append(t.outcomes, score.Miss{Class: class, Winners: slices.Clone(t.winners)})
	}
	t.lastMiss[class] = i + 1
	return i
}

// Finish returns the scores and outcomes, once every query has been added.
func (t *Tally) Finish(setting score.Setting) (score.Summary, score.Outcomes) {
	slices.SortFunc(t.outcomes, func(a, b score.Miss) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), slices.Compare(a.Winners, b.Winners))
	})
	for _, miss := range t.outcomes {
		slices.Sort(miss.Rows)
	}
	margins := t.outcomes.Margins(t.truth)
	summary := score.Summary{
		Setting:          setting,
		N:                len(t.truth.ClassOf),
		ClassCounts:      t.truth.Counts(),
		TNNSC:            float64(t.ownWhole) + float64(t.ownFraction)*0x1p-64,
		TiedRows:         t.tiedRows,
		Accuracy:         score.Accuracy.Of(margins),
		BalancedAccuracy: score.BalancedAccuracy.Of(margins),
		MacroF1:          score.MacroF1.Of(margins),
	}
	if len(margins) == 2 && margins[0].Rows > 0 && margins[1].Rows > 0 {
		summary.Sensitivity = new(margins[t.truth.Positive].Recall())
		summary.Specificity = new(margins[1-t.truth.Positive].Recall())
	}
	return summary, t.outcomes
}
