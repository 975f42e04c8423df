package score

import (
	"fmt"
	"strings"

	"whichnorm/internal/data/dataset"
)

// Measure is a score from 0 to 1 that settings can be ranked by. Its text is
// its column's name.
type Measure string

// The measures.
const (
	Accuracy         Measure = "accuracy"
	BalancedAccuracy Measure = "balanced_accuracy"
	MacroF1          Measure = "macro_f1"
)

// UnmarshalText reads a measure's name, in any letter case, or its short form.
func (m *Measure) UnmarshalText(text []byte) error {
	switch strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(string(text))) {
	case string(Accuracy):
		*m = Accuracy
	case string(BalancedAccuracy), "balanced":
		*m = BalancedAccuracy
	case string(MacroF1), "f1", "f1_macro":
		*m = MacroF1
	default:
		return fmt.Errorf("%q is not a score; use %s, %s or %s", text, Accuracy, BalancedAccuracy, MacroF1)
	}
	return nil
}

// Of returns the measure of a confusion matrix. A class whose own rate is 0/0,
// as in a resample that lacks it, is left out of the mean.
func (m Measure) Of(margins Margins) float64 {
	total, weight := m.ratio(margins)
	return total / weight
}

// OfClass returns one class's term in a mean over classes: its F1 or its recall.
func (m Measure) OfClass(class Margin) (rate float64, defined bool) {
	if m == MacroF1 {
		return class.F1(), class.Rows+class.Chosen > 0
	}
	return class.Recall(), class.Rows > 0
}

func (m Measure) ratio(margins Margins) (total, weight float64) {
	switch m {
	case Accuracy:
		for _, class := range margins {
			total, weight = total+class.Right, weight+class.Rows
		}
	case BalancedAccuracy, MacroF1:
		for _, class := range margins {
			if rate, defined := m.OfClass(class); defined {
				total, weight = total+rate, weight+1
			}
		}
	default:
		panic("score: unknown measure " + m)
	}
	return total, weight
}

// Influence returns each row's centred outcome: the derivative of the measure
// by the row's weight. For accuracy that is (credit - accuracy) / n. It reuses dst.
func (m Measure) Influence(dst []float64, truth dataset.Label, o Outcomes) []float64 {
	margins := o.Margins(truth)
	total, weight := m.ratio(margins)
	// slopes holds the derivatives of the measure by each margin.
	slopes := make(Margins, len(margins))
	for i, class := range margins {
		switch {
		case m == Accuracy:
			slopes[i] = Margin{Rows: -total / weight / weight, Right: 1 / weight}
		case m == BalancedAccuracy && class.Rows > 0:
			slopes[i] = Margin{Rows: -class.Recall() / class.Rows / weight, Right: 1 / class.Rows / weight}
		case m == MacroF1 && class.Rows+class.Chosen > 0:
			size := (class.Rows + class.Chosen) * weight
			slopes[i] = Margin{Rows: -class.F1() / size, Right: 2 / size, Chosen: -class.F1() / size}
		}
	}
	dst = append(dst[:0], make([]float64, len(truth.ClassOf))...)
	for row, class := range truth.ClassOf {
		dst[row] = slopes[class].Rows + slopes[class].Right + slopes[class].Chosen
	}
	for _, miss := range o {
		var chosen float64
		for _, winner := range miss.Winners {
			chosen += slopes[winner].Chosen
		}
		own := slopes[miss.Class]
		influence := own.Rows + float64(miss.Credit()*own.Right) + chosen/float64(len(miss.Winners))
		for _, row := range miss.Rows {
			dst[row] = influence
		}
	}
	return dst
}
