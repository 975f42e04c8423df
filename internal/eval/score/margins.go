package score

import "whichnorm/internal/data/dataset"

// Margins holds, for each class, the three totals of a confusion matrix that
// every score is made from.
type Margins []Margin

// Margin is one class's row total, diagonal cell and column total.
type Margin struct{ Rows, Right, Chosen float64 }

// Margins returns the margins of the outcomes' confusion matrix.
func (o Outcomes) Margins(truth dataset.Label) Margins {
	m := make(Margins, len(truth.Classes))
	for class, rows := range truth.Counts() {
		m[class] = Margin{Rows: float64(rows), Right: float64(rows), Chosen: float64(rows)}
	}
	// Whole rows go first: that is exact, so a class that is never right gets exactly 0.
	for i := range o {
		m[o[i].Class].Right -= float64(len(o[i].Rows))
		m[o[i].Class].Chosen -= float64(len(o[i].Rows))
	}
	for i := range o {
		share := float64(len(o[i].Rows)) / float64(len(o[i].Winners))
		for _, winner := range o[i].Winners {
			m[winner].Chosen += share
			if winner == o[i].Class {
				m[winner].Right += share
			}
		}
	}
	return m
}

// Recall returns the share of the class's rows that went to it.
func (m Margin) Recall() float64 { return m.Right / m.Rows }

// F1 returns 2TP / (2TP + FP + FN).
func (m Margin) F1() float64 { return 2 * m.Right / (m.Rows + m.Chosen) }
