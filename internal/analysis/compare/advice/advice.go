// Package advice puts a comparison's verdict into words, for every front end.
package advice

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/verdict"
)

// Verdict holds what the sentences tell. Scores are in the measure's own unit.
type Verdict struct {
	Measure          score.Measure
	Best, Baseline   Setting
	Settings         int // How many were ranked.
	Rows, ScoredRows int
	CorrectedScore   float64 // The best score, less the luck that helped it win.
	Gain             float64 // Over the baseline; positive where the best is better.
	PValue, ChanceP  float64
	// The parts of the gain. They are all 0 where they are not known.
	GainFromScaling, GainFromLearning, GainFromP, GainFromK float64
	Norms                                                   []Norm
	Weights                                                 []Weight // Heaviest first.
}

// A Norm is an l_p norm under the scaling with which most were tried.
type Norm struct {
	Distance, Scaling string
	TiedWithBest      bool
}

// A Weight is a column's share of the best learned distance.
type Weight struct {
	Name, Learn string
	Weight      float64
}

// Sentence begins with what to use, which is the setting that predicts.
func (v Verdict) Sentence() string {
	use, rival, luck := "Verdict: use "+v.Best.String(), v.Rival(), "luck"
	if v.Settings > 1 {
		luck = fmt.Sprintf("luck among %d settings", v.Settings)
	}
	switch gap := v.Gap(max(v.Gain, -v.Gain)); {
	case v.PValue <= verdict.Level:
		return fmt.Sprintf("%s. It beats %s by %s, more than %s explains (%s).", use, rival, gap, luck, PValue(v.PValue))
	case v.ChanceP > verdict.Level:
		return fmt.Sprintf("%s, if any. No setting clearly beats guessing (%s).", use, PValue(v.ChanceP))
	case v.Gain > 0:
		return fmt.Sprintf("%s. It is likely better, not proven: it leads %s by %s, which %s could explain (%s).", use, rival, gap, luck, PValue(v.PValue))
	case v.Gain < 0:
		return fmt.Sprintf("%s, of those tried. But %s, which was not among them, is better by %s.", use, rival, gap)
	case v.Best != v.Baseline:
		return fmt.Sprintf("%s. It scores the same as %s.", use, rival)
	case v.Settings == 1:
		return fmt.Sprintf("%s, which is %s. It beats guessing, and no other setting was tried.", use, rival)
	}
	return fmt.Sprintf("%s, which is %s. No setting that was tried does better.", use, rival)
}

// Rival names the baseline's role.
func (v Verdict) Rival() string {
	if b := v.Baseline; b == (Setting{Distance: "l2", Scaling: "zscore", Learn: "none", Votes: "equal", K: b.K}) && b.K == min(5, v.Rows-1) {
		return "the plain default"
	}
	return "the baseline"
}

// Reasons explains the verdict.
func (v Verdict) Reasons() (lines []string) {
	if v.ScoredRows < v.Rows {
		lines = append(lines, fmt.Sprintf("A random %s of the %s rows were scored, each against all rows.", humanize.Comma(int64(v.ScoredRows)), humanize.Comma(int64(v.Rows))))
	}
	if v.Settings > 1 {
		lines = append(lines, fmt.Sprintf("Corrected for being picked from %d settings, the best %s is about %s.", v.Settings, v.MeasureName(), v.Score(v.CorrectedScore)))
	}
	for _, line := range []string{v.parts(), v.norms(), v.weights()} {
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (v Verdict) parts() string {
	if v.Gain <= 0 || v.GainFromScaling == 0 && v.GainFromLearning == 0 && v.GainFromP == 0 && v.GainFromK == 0 {
		return ""
	}
	learning := "learning"
	if v.Best.Reduction != "" {
		learning = "the reduction"
	}
	return fmt.Sprintf("Of the gain, scaling gives %s, %s %s, the distance or p %s, and k with its votes %s.",
		v.signed(v.GainFromScaling), learning, v.signed(v.GainFromLearning), v.signed(v.GainFromP), v.signed(v.GainFromK))
}

func (v Verdict) norms() string {
	var tied, worse []string
	for _, norm := range v.Norms {
		if norm.TiedWithBest {
			tied = append(tied, norm.Distance)
		} else {
			worse = append(worse, norm.Distance)
		}
	}
	if len(tied) == 0 {
		return ""
	}
	switch under := "With " + scalingName(v.Norms[0].Scaling); {
	case worse == nil:
		return fmt.Sprintf("%s, these rows cannot tell the norms %s apart.", under, list(tied))
	case len(tied) == 1:
		return fmt.Sprintf("%s, the norm %s is clearly better than %s.", under, tied[0], list(worse))
	default:
		return fmt.Sprintf("%s, these rows cannot tell the norms %s apart; the best is clearly better than %s.", under, list(tied), list(worse))
	}
}

func (v Verdict) weights() string {
	const mostNamed = 5
	var named []string
	for _, w := range v.Weights[:min(len(v.Weights), mostNamed)] {
		if w.Weight >= 0.005 {
			named = append(named, fmt.Sprintf("%s (%.0f%%)", w.Name, 100*w.Weight))
		}
	}
	if len(named) == 0 || len(v.Weights) < 2 || v.ChanceP > verdict.Level {
		return ""
	}
	return fmt.Sprintf("Under %s, the columns that matter most are %s.", learnerNames[v.Weights[0].Learn], list(named))
}

func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return items[0]
}
