package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
)

// Measure is a score that settings can be ranked by. Its text is its column's name.
type Measure string

// The measures of classes, and then of numbers.
const (
	Accuracy         Measure = "accuracy"
	BalancedAccuracy Measure = "balanced_accuracy"
	MacroF1          Measure = "macro_f1"
	AUC              Measure = "auc"
	R2               Measure = "r2"
	MAE              Measure = "mae" // The only one of which less is better.
)

// Measures lists them all.
func Measures() []Measure { return []Measure{Accuracy, BalancedAccuracy, MacroF1, AUC, R2, MAE} }

var shortNames = map[string]Measure{"balanced": BalancedAccuracy, "f1": MacroF1, "f1_macro": MacroF1, "roc_auc": AUC, "r²": R2, "mean_absolute_error": MAE}

// UnmarshalText reads a measure's name, in any letter case, or another usual one.
func (m *Measure) UnmarshalText(text []byte) error {
	name := strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(string(text)))
	for _, *m = range Measures() {
		if name == string(*m) || shortNames[name] == *m {
			return nil
		}
	}
	return fmt.Errorf("%q is not a score; use accuracy, balanced_accuracy, macro_f1 or auc for classes, and r2 or mae for numbers", text)
}

// Numeric reports whether the measure scores numbers, and not classes.
func (m Measure) Numeric() bool { return m == R2 || m == MAE }

// Or returns the measure or, if it is empty, the usual one for numbers or for classes.
func (m Measure) Or(numeric bool) Measure {
	if numeric {
		return cmp.Or(m, R2)
	}
	return cmp.Or(m, Accuracy)
}

// Balance returns the Rule.Balance that suits the measure. Balanced accuracy weighs all
// classes alike. Macro F1 also counts false alarms, so it goes half as far.
func (m Measure) Balance() float64 { return map[Measure]float64{BalancedAccuracy: 1, MacroF1: 0.5}[m] }

// In returns the measure's value in a summary.
func (m Measure) In(s Summary) float64 {
	return map[Measure]float64{Accuracy: s.Accuracy, BalancedAccuracy: s.BalancedAccuracy, MacroF1: s.MacroF1, AUC: s.AUC, R2: s.R2, MAE: s.MAE}[m]
}

// Chance returns the best score that a guess which ignores the features can expect.
func Chance(m Measure, truth dataset.Label) float64 {
	switch m {
	case Accuracy:
		return float64(slices.Max(truth.Counts())) / float64(len(truth.ClassOf))
	case AUC:
		return 0.5
	case R2:
		return 0
	case MAE:
		median := matrix.Median(slices.Clone(truth.Values))
		return floats.Distance(truth.Values, slices.Repeat([]float64{median}, len(truth.Values)), 1) / float64(len(truth.Values))
	}
	return 1 / float64(len(truth.Classes)) // For F1, 2pq/(p+q) is at most (p+q)/2.
}
