package answer

import (
	"context"
	"fmt"
	"strings"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
)

// Rank holds two methods or more, the best first.
type Rank []RankedMethod

// RankedMethod is a row of the view method_ranks.
type RankedMethod struct {
	Method              string
	MeanScore, MeanRank float64
	TiedWithBest        bool
	// Against the best method, and nil for that one.
	Wins, Losses     *int
	WilcoxonP, HolmP *float64
	// The same for every method.
	Datasets                             int
	LowerIsBetter                        bool
	Alpha, FriedmanP, CriticalDifference float64
}

func ReadRank(ctx context.Context, run Run) (Rank, error) {
	r := &reader{Run: run, ctx: ctx}
	methods := some[RankedMethod](r, "rank")
	return methods, r.err
}

func (r Rank) Table() *render.Table {
	table := render.NewTable("method", "mean_rank", "friedman_p", "critical_difference", "tied_with_best", "wilcoxon_p", "holm_p", "mean_score")
	for _, m := range r {
		table.Add(render.Text(m.Method), render.Real(m.MeanRank), render.Real(m.FriedmanP), render.Real(m.CriticalDifference),
			render.Bool(m.TiedWithBest), render.Optional(m.WilcoxonP), render.Optional(m.HolmP), render.Real(m.MeanScore))
	}
	return table
}

// Sentences starts with the verdict.
func (r Rank) Sentences() []string { return append(r.Verdict(), "There are "+r.Design()+".") }

// Design says what was ranked.
func (r Rank) Design() string {
	better := "higher"
	if r[0].LowerIsBetter {
		better = "lower"
	}
	return fmt.Sprintf("%d methods on %d data sets; a %s score is better", len(r), r[0].Datasets, better)
}

// Verdict reads the tests in their order: the later ones count only once
// Friedman's has found a difference.
func (r Rank) Verdict() []string {
	best, others := r[0], r[1:]
	lead := intake.Shown(best.Method) + " ranks first"
	if others[0].MeanRank == best.MeanRank {
		lead = intake.Shown(best.Method) + " shares first place"
	}
	if best.FriedmanP >= best.Alpha {
		return []string{fmt.Sprintf("No difference is shown at level %g (Friedman p = %.2g): %s, but that may be chance.", best.Alpha, best.FriedmanP, lead)}
	}
	beaten := func(isBeaten func(RankedMethod) bool) string {
		var behind, level []string
		for _, m := range others {
			if isBeaten(m) {
				behind = append(behind, intake.Shown(m.Method))
			} else {
				level = append(level, intake.Shown(m.Method))
			}
		}
		switch {
		case behind == nil:
			return "cannot be told from any other method"
		case level == nil:
			return "beats every other method"
		}
		return fmt.Sprintf("beats %s, but cannot be told from %s", someMethods(behind), someMethods(level))
	}
	return []string{
		fmt.Sprintf("The methods differ at level %g (Friedman p = %.2g), and %s.", best.Alpha, best.FriedmanP, lead),
		fmt.Sprintf("By Nemenyi's test (critical difference %.3g) it %s.", best.CriticalDifference, beaten(func(m RankedMethod) bool { return !m.TiedWithBest })),
		fmt.Sprintf("By Wilcoxon's test with Holm's correction it %s.", beaten(func(m RankedMethod) bool { return *m.HolmP < best.Alpha && *m.Losses > *m.Wins })),
	}
}

func someMethods(names []string) string {
	switch last := len(names) - 1; {
	case last == 0:
		return names[0]
	case last < 5:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return fmt.Sprintf("%d methods", len(names))
}
