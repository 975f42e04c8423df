package answer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/present/render"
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

	Claims []Claim       // By text, and then by rank.
	Scores *render.Table // Of every setting, if there is no unknown text.
}

// Claim is one candidate author of one unknown text, as in the view attributions.
type Claim struct {
	Number, Rank      int
	Text, Author      string
	Distance, Share   float64
	Outside, Marginal *bool
	IsForeign         bool
}

func ReadAttribute(ctx context.Context, run Run) (Attribute, error) {
	r := &reader{Run: run, ctx: ctx}
	a := one[Attribute](r, "attribute")
	a.Claims = all[Claim](r, "attribute-claims")
	for i, claim := range a.Claims {
		a.Claims[i].Text = cmp.Or(run.Aliases[claim.Text], claim.Text)
	}
	if len(a.Claims) == 0 {
		a.Scores = r.table("attribute-scores")
	}
	return a, r.err
}

// ReadAliases returns names without folders for the unknown texts that go by their
// paths, as one does if another has its name.
func ReadAliases(ctx context.Context, run Run) (map[string]string, error) {
	r, aliases := &reader{Run: run, ctx: ctx}, make(map[string]string)
	for i, claim := range slices.DeleteFunc(all[Claim](r, "attribute-claims"), func(c Claim) bool { return c.Rank > 1 }) {
		if strings.Contains(claim.Text, "/") {
			aliases[claim.Text] = fmt.Sprintf("%s (text %d)", filepath.Base(claim.Text), i+1)
		}
	}
	return aliases, r.err
}

// Table lists the candidates for the unknown texts, or else the settings, with paragraphs
// to go below. A terminal gets the first rows, and the other formats get all.
func (a Attribute) Table(format render.Format) (*render.Table, [][]string) {
	const shownSettings, shownCandidates = 10, 5
	if len(a.Claims) > 0 {
		table := render.NewTable("text", "rank", "author", "distance", "share", "outside")
		for _, claim := range a.Claims {
			outside := render.Null()
			if claim.Outside != nil {
				outside = render.Bool(*claim.Outside)
			}
			if format != render.Terminal || claim.Rank <= shownCandidates {
				table.Add(render.Text(claim.Text), render.Int(claim.Rank), render.Text(claim.Author), render.Real(claim.Distance), render.Real(claim.Share), outside)
			}
		}
		return table, [][]string{a.attributions(), a.howSure()}
	}
	table, lines, unit := a.Scores.Without("rank"), a.howSure(), "text"
	if !format.ForPrograms() {
		table = a.Scores.Only("rank", "distance", "features", "accuracy", "ci_low", "ci_high", "macro_f1")
	}
	if a.Slice > 0 {
		unit = "slice"
	}
	table.Title = fmt.Sprintf("%d texts by %d authors; each %s goes to the author of the nearest other text", a.Texts, a.Authors, unit)
	if format == render.Terminal && len(table.Rows) > shownSettings {
		table.Rows = table.Rows[:shownSettings]
		lines = append(lines, fmt.Sprintf("All %d settings: whichnorm report attribute-settings", a.Settings))
	}
	return table, [][]string{lines}
}

// Sentences starts with the unknown texts.
func (a Attribute) Sentences() []string { return append(a.attributions(), a.howSure()...) }

// attributions has a line for each unknown text.
func (a Attribute) attributions() (lines []string) {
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

// howSure says what the known texts show about the best setting.
func (a Attribute) howSure() []string {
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
	usual := stylometry.Delta.Name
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
