package score

import "whichnorm/internal/dataset"

// Margins holds, for each class, the three totals of a confusion matrix that
// every score is made from.
type Margins []Margin

// Margin is one class's row total, diagonal cell and column total.
type Margin struct{ Rows, Right, Chosen float64 }

// Margins returns the margins of the rows as they are.
func (o Outcomes) Margins(truth dataset.Label) Margins {
	missRows := make([]int, len(o))
	for i, miss := range o {
		missRows[i] = len(miss.Rows)
	}
	margins := make(Margins, len(truth.Classes))
	margins.Fill(o, truth.Counts(), missRows)
	return margins
}

// Fill sets the margins of a sample that has classRows[c] rows of class c and
// missRows[i] rows of o[i].
func (m Margins) Fill(o Outcomes, classRows, missRows []int) {
	for class, rows := range classRows {
		m[class] = Margin{Rows: float64(rows), Right: float64(rows), Chosen: float64(rows)}
	}
	// Whole rows go first: that is exact, so a class that is never right gets exactly 0.
	for i := range o {
		m[o[i].Class].Right -= float64(missRows[i])
		m[o[i].Class].Chosen -= float64(missRows[i])
	}
	for i := range o {
		share := float64(missRows[i]) / float64(len(o[i].Winners))
		for _, winner := range o[i].Winners {
			m[winner].Chosen += share
			if winner == o[i].Class {
				m[winner].Right += share
			}
		}
	}
}

// Recall returns the share of the class's rows that went to it.
func (m Margin) Recall() float64 { return m.Right / m.Rows }

// F1 returns 2TP / (2TP + FP + FN).
func (m Margin) F1() float64 { return 2 * m.Right / (m.Rows + m.Chosen) }
