package advice

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"whichnorm/internal/eval/score"
)

// A Setting has its parts' names, as in flags and results. Reduction is empty for none.
type Setting struct {
	Distance, Scaling, Learn, Votes, Reduction string
	K                                          int
}

var (
	normNames    = map[string]string{"l1": "l1 (Manhattan)", "l2": "l2 (Euclidean)", "linf": "linf (Chebyshev)"}
	learnerNames = map[string]string{"weights": "learned weights", "discriminant": "learned discriminants", "matrix": "a learned matrix"}
)

func scalingName(scaling string) string {
	return strings.Replace(scaling, "none", "no", 1) + " scaling"
}

func (s Setting) String() string {
	parts := []string{scalingName(s.Scaling)}
	if learner := learnerNames[s.Learn]; learner != "" {
		parts = append(parts, learner)
	}
	if s.Votes != string(score.Equal) {
		parts = append(parts, s.Votes+" votes")
	}
	name := cmp.Or(normNames[s.Distance], s.Distance) + " with " + list(append(parts, "k = "+strconv.Itoa(s.K)))
	if s.Reduction != "" {
		name += " after " + s.Reduction
	}
	return name
}

// MeasureName returns the measure as a sentence has it.
func (v Verdict) MeasureName() string {
	return strings.NewReplacer("_f1", " F1", "_", " ", "auc", "AUC", "r2", "R²", "mae", "mean absolute error").Replace(string(v.Measure))
}

func (v Verdict) inPercent() bool { return v.Measure != score.AUC && !v.Measure.Numeric() }

// Score writes a value of the measure.
func (v Verdict) Score(x float64) string {
	switch {
	case v.inPercent():
		return Percent(x)
	case v.Measure == score.MAE:
		return Amount(x)
	}
	return strconv.FormatFloat(x, 'f', 3, 64)
}

// Gap writes a difference of scores that is not negative.
func (v Verdict) Gap(x float64) string {
	switch {
	case v.inPercent():
		return Points(x)
	case v.Measure != score.MAE && x < 0.001:
		return "under 0.001 in " + v.MeasureName()
	}
	return v.Score(x) + " in " + v.MeasureName()
}

// signed writes a part of the gain, with no unit.
func (v Verdict) signed(x float64) string {
	size := v.Score(max(x, -x))
	if v.inPercent() {
		size = strconv.FormatFloat(100*max(x, -x), 'f', 1, 64)
	}
	if strings.Trim(size, "0.") == "" {
		return "0"
	} else if x < 0 {
		return "-" + size
	}
	return "+" + size
}

// Amount writes a number in a user's unit, to four digits.
func Amount(x float64) string {
	if size := max(x, -x); size >= 1e3 && size < 1e12 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

// Percent never rounds a score with errors up to 100%.
func Percent(rate float64) string {
	if rate < 1 {
		rate = min(rate, 0.999)
	}
	return strconv.FormatFloat(100*rate, 'f', 1, 64) + "%"
}

// Points writes a difference of rates that is not negative.
func Points(gain float64) string {
	if gain < 0.001 {
		return "under 0.1 points"
	}
	return fmt.Sprintf("%.1f points", 100*gain)
}

// PValue says "p-value", since p alone is the exponent here.
func PValue(p float64) string {
	if p < 0.001 {
		return "p-value below 0.001"
	}
	return fmt.Sprintf("p-value %.3f", p)
}
