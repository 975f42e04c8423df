package answer

import (
	"context"
	"fmt"
	"strings"

	"whichnorm/internal/analysis/stylometry/attribution"
	"whichnorm/internal/eval/verdict"
)

// Attribute says which setting tells authors apart, and who wrote the unknown texts.
type Attribute struct {
	Texts, Authors int    // The known ones.
	Counted        string // What a feature is, such as words.
	Slice          int    // The words in a slice, or 0 for whole texts.
	Settings, Tied int    // How many were tried, and how many share the best accuracy.
	// The best setting.
	Distance                    string
	Features                    int
	Accuracy, CorrectedAccuracy float64
	// The usual setting, and the p-values of beating it and of beating shuffled authors.
	UsualFeatures                  int
	UsualAccuracy, UsualP, ChanceP float64

	Claims []Claim // By text, and then by rank.
}

// Claim is one candidate author of one unknown text, as in the view attributions.
type Claim struct {
	Number, Rank      int
	Text, Author      string
	Distance, Share   float64
	Outside, Marginal *bool
	IsForeign         bool
}

// ReadAttribute reads a run of attribute.
func ReadAttribute(ctx context.Context, run Run) (Attribute, error) {
	r := &reader{Run: run, ctx: ctx}
	a := one[Attribute](r, "attribute")
	a.Claims = all[Claim](r, "attribute-claims")
	return a, r.err
}

// Sentences starts with the first few unknown texts.
func (a Attribute) Sentences() []string {
	const most = 10
	lines := a.Attributions()
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("There are %d more unknown texts.", len(lines)-most))
	}
	return append(lines, a.HowSure()...)
}

// Attributions has a line for each unknown text.
func (a Attribute) Attributions() (lines []string) {
	for _, claim := range a.Claims {
		if claim.Rank == 1 {
			lines = append(lines, claim.sentence())
		}
	}
	return lines
}

func (a Attribute) name(distance string, features int) string {
	return fmt.Sprintf("%s on %d %s", distance, features, a.Counted)
}

// HowSure says what the known texts show about the best setting.
func (a Attribute) HowSure() []string {
	best := a.name(a.Distance, a.Features)
	if a.Texts == a.Authors {
		return []string{"Setting: " + best + ". No author has two texts, so nothing could be tested."}
	}
	tested := fmt.Sprintf("the %d known texts", a.Texts)
	if a.Slice > 0 {
		tested = "the slices of " + tested
	}
	lines := []string{fmt.Sprintf("Best: %s, which gets %.1f%% of %s right.", best, 100*a.Accuracy, tested)}
	if a.Settings == 1 {
		lines[0] = "Setting" + strings.TrimPrefix(lines[0], "Best")
	}
	if a.Tied > 1 {
		lines = append(lines, fmt.Sprintf("%d of the %d settings score the same: these texts cannot tell them apart.", a.Tied, a.Settings))
	}
	if a.Accuracy-a.CorrectedAccuracy >= 0.005 && a.Settings > 1 {
		lines = append(lines, fmt.Sprintf("Less the luck of being the best of %d, expect about %.0f%% on new texts.", a.Settings, 100*a.CorrectedAccuracy))
	}
	usual := attribution.Delta.Name
	against := fmt.Sprintf("the usual %s (%.1f%%", a.name(usual, a.UsualFeatures), 100*a.UsualAccuracy)
	switch {
	case a.Distance == usual && a.Features == a.UsualFeatures:
	case a.Accuracy <= a.UsualAccuracy:
		lines = append(lines, fmt.Sprintf("It does no better than %s).", against))
	case a.UsualP <= verdict.Level:
		lines = append(lines, fmt.Sprintf("It beats %s) by more than luck (p = %.2g).", against, a.UsualP))
	default:
		lines = append(lines, fmt.Sprintf("Its lead over %s) may be luck (p = %.2g).", against, a.UsualP))
	}
	if a.ChanceP > verdict.Level {
		lines = append(lines, fmt.Sprintf("These texts do not show that it beats guessing: shuffled authors often score as well (p = %.2g).", a.ChanceP))
	}
	return lines
}

func (c Claim) sentence() string {
	nearest := fmt.Sprintf("%s: nearest to %s, whom %.0f%% of the draws of half the features chose.", c.Text, c.Author, 100*c.Share)
	switch {
	case c.IsForeign:
		return c.Text + ": no candidate is near enough. It has few of the known texts' commonest features; check its language, and --features."
	case c.Outside == nil:
		return nearest + " Too few known texts share an author to notice an absent one."
	case c.Marginal != nil && *c.Marginal:
		return nearest + " Yet its author may be absent: it lies farther from every candidate than any known text from its own author. More known texts would tell."
	case *c.Outside:
		return fmt.Sprintf("%s: no candidate is near enough. %s is nearest, but known texts lie nearer to their own authors.", c.Text, c.Author)
	}
	return nearest
}
