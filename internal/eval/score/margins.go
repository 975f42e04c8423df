package score

// Margins holds, for each class, the three totals of a confusion matrix that accuracy,
// balanced accuracy and macro F1 are made from.
type Margins []Margin

// Margin is one class's row total, diagonal cell and column total.
type Margin struct{ Rows, Right, Chosen float64 }

// Margins returns the margins of the outcomes on classes of the given sizes.
func (o Outcomes) Margins(counts []int) Margins {
	m := make(Margins, len(counts))
	for class, rows := range counts {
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

func (m Margin) recall() float64 { return m.Right / m.Rows }

// f1 returns 2TP / (2TP + FP + FN).
func (m Margin) f1() float64 { return 2 * m.Right / (m.Rows + m.Chosen) }

// term returns one class's part in a mean over classes: its F1 or its recall.
func (m Margin) term(measure Measure) (rate float64, defined bool) {
	if measure == MacroF1 {
		return m.f1(), m.Rows+m.Chosen > 0
	}
	return m.recall(), m.Rows > 0
}

// Rate returns a measure of the confusion matrix. A class whose own rate is 0/0 is left out of a mean.
func (m Margins) Rate(measure Measure) float64 {
	total, weight := m.ratio(measure)
	return total / weight
}

func (m Margins) ratio(measure Measure) (total, weight float64) {
	for _, class := range m {
		if measure == Accuracy {
			total, weight = total+class.Right, weight+class.Rows
		} else if rate, defined := class.term(measure); defined {
			total, weight = total+rate, weight+1
		}
	}
	return total, weight
}

// influence returns the derivative of a rate by each row's weight.
func (o Outcomes) influence(m Measure, classOf []int32, counts []int) []float64 {
	margins := o.Margins(counts)
	total, weight := margins.ratio(m)
	// slopes holds the derivatives of the measure by each margin.
	slopes := make(Margins, len(margins))
	for i, class := range margins {
		switch {
		case m == Accuracy:
			slopes[i] = Margin{Rows: -total / weight / weight, Right: 1 / weight}
		case m == BalancedAccuracy && class.Rows > 0:
			slopes[i] = Margin{Rows: -class.recall() / class.Rows / weight, Right: 1 / class.Rows / weight}
		case m == MacroF1 && class.Rows+class.Chosen > 0:
			size := (class.Rows + class.Chosen) * weight
			slopes[i] = Margin{Rows: -class.f1() / size, Right: 2 / size, Chosen: -class.f1() / size}
		}
	}
	influence := make([]float64, len(classOf))
	for row, class := range classOf {
		influence[row] = slopes[class].Rows + slopes[class].Right + slopes[class].Chosen
	}
	for _, miss := range o {
		var chosen float64
		for _, winner := range miss.Winners {
			chosen += slopes[winner].Chosen
		}
		own := slopes[miss.Class]
		value := own.Rows + float64(miss.Credit()*own.Right) + chosen/float64(len(miss.Winners))
		for _, row := range miss.Rows {
			influence[row] = value
		}
	}
	return influence
}
