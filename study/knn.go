package study

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/stages/stats"
)

func init() { register[knnSection]("knn") }

// knnSection compares distances by leave-one-out kNN, within and across data sets.
type knnSection struct {
	Grid
	// Verdict, if given, is the score by which each set's best setting is chosen and tested.
	Verdict score.Measure `toml:"verdict"`
	// Reduce repeats the comparison after each of these.
	Reduce []reduce.Options `toml:"reduce"`
	// These add settings, which the statistics across sets leave out.
	Votes []score.Votes  `toml:"votes"`
	Learn []learn.Method `toml:"learn"`
}

// PaperGrid returns the norms paper's settings, under the default tie rule.
func PaperGrid() Grid {
	return Grid{
		Named:    metric.PaperNorms(),
		K:        []K{3, 5, 7, 11},
		Scalings: []scale.Method{scale.None, scale.ZScore, scale.MinMax},
		Ties:     []TieRule{{knn.Shared}},
	}
}

func (s knnSection) Plan(b *Builder) (Steps, error) {
	if s.Verdict.Numeric() {
		return Steps{}, errors.New("a study's sets have classes, so its verdict cannot go by r2 or mae; use compare for a numeric target")
	}
	b.compared = b.Grid.Over(s.Grid).Over(PaperGrid())
	options := b.compared.Fill(compare.Options{Votes: s.Votes, Learners: s.Learn, Measure: s.Verdict, Seed: b.Seed})
	plans, err := options.Plans(s.Reduce)
	// The statistics get their inputs sorted, so that reordering a list reruns nothing.
	sets := make(map[reduce.Options]map[string]stats.Set) // By reduction, and then by name.
	for _, form := range append(s.Reduce, reduce.Options{}) {
		sets[form] = make(map[string]stats.Set)
	}
	return Steps{
		NeedsLabel: true,
		Takes:      distanceList | kList | scalingList | tiesList,
		EachSet: func(set *Set) {
			for _, plan := range plans {
				contest := b.Contest(set, plan)
				for _, scored := range contest.scored {
					if search := scored.Search; search.Learner == learn.None {
						scores := stats.Scores{Scaling: string(search.Scaling), Distance: search.Distance, Summaries: scored.summaries}
						sets[search.Reduction][set.Name] = append(sets[search.Reduction][set.Name], scores)
					}
				}
				if s.Verdict != "" {
					contest.Judge()
				}
			}
		},
		Finally: func() {
			for _, form := range slices.SortedFunc(maps.Keys(sets), func(a, b reduce.Options) int { return cmp.Compare(a.String(), b.String()) }) {
				var across stats.Spec
				for _, name := range slices.Sorted(maps.Keys(sets[form])) {
					across.Sets = append(across.Sets, sets[form][name])
				}
				if form == (reduce.Options{}) {
					b.Graph.Add(across, pipeline.Labels{})
				} else {
					b.Graph.Add(stats.Reduced{Spec: across}, pipeline.Labels{Variant: form.String()})
				}
			}
		},
	}, err
}
