package classify

import "whichnorm/internal/eval/split"

// A Contest holds LDCMF, under one tuning, against one rival.
type Contest struct {
	Tuning, RivalTuning Tuning
	Rival               Method
	split.Difference
	// AdjustedP allows for picking the standard method that is farthest ahead, by
	// Bonferroni's correction. The control is not picked, and a lead over even the
	// strongest rival needs no correction, so those keep their PValue.
	AdjustedP float64
}

// Contests tests LDCMF against the methods of its own tuning and those on all columns.
func (t Trials) Contests() (contests []Contest) {
	train, test := t.MeanRows()
	standard := make(map[Tuning]float64)
	for i, ours := range t[0].Outcomes {
		for j, rival := range t[0].Outcomes {
			if ours.Method != LDCMF || i == j || rival.Tuning != ours.Tuning && rival.Tuning != All {
				continue
			}
			d := split.Compare(t.Accuracies(i), t.Accuracies(j), test/train)
			contests = append(contests, Contest{ours.Tuning, rival.Tuning, rival.Method, d, d.PValue})
			if rival.Method != Control {
				standard[ours.Tuning]++
			}
		}
	}
	for i, c := range contests {
		if c.Rival != Control && c.Mean < 0 {
			contests[i].AdjustedP = min(1, c.PValue*standard[c.Tuning])
		}
	}
	return contests
}
