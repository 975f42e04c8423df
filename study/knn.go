package study

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"whichnorm/internal/data/scale"
	measures "whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/stages/score"
	"whichnorm/stages/stats"
)

func init() { register[knnSection]("knn") }

// knnSection compares distances by leave-one-out kNN, within and across data sets.
type knnSection struct {
	Grid
	// Verdict, if given, is the score by which each set's best setting is chosen and tested.
	Verdict measures.Measure `toml:"verdict"`
	// Reduce repeats the comparison after each of these.
	Reduce []Reduction `toml:"reduce"`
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
	grid := b.Grid.Over(s.Grid).Over(PaperGrid())
	if len(grid.Distances()) == 0 || len(grid.K) == 0 || len(grid.Scalings) == 0 || len(grid.Ties) == 0 {
		return Steps{}, errors.New("an empty list leaves nothing to compare; fill it, or remove its key to get the default")
	}
	if err := CheckReductions(s.Reduce, grid); err != nil {
		return Steps{}, err
	}
	b.compared = grid
	forms := append([]Reduction{{}}, sortedReductions(s.Reduce)...)
	// The statistics get their inputs sorted, so that reordering a list reruns nothing.
	sets := make(map[string][]stats.Set) // Each set's scores in each form.
	return Steps{
		NeedsLabel: true,
		Takes:      distanceList | kList | scalingList | tiesList,
		EachSet: func(set *Set) {
			for _, form := range forms {
				sets[set.Name] = append(sets[set.Name], sortedScores(b.Compare(set, grid, form)))
			}
			if s.Verdict != "" {
				b.Judge(set, grid, s.Verdict, nil)
				b.Judge(set, grid, s.Verdict, s.Reduce) // The same task if there are none.
			}
		},
		Finally: func() {
			for i, form := range forms {
				var across stats.Spec
				for _, name := range slices.Sorted(maps.Keys(sets)) {
					across.Sets = append(across.Sets, sets[name][i])
				}
				if i == 0 {
					b.Graph.Add(across, pipeline.Labels{})
				} else {
					b.Graph.Add(stats.Reduced{Spec: across}, pipeline.Labels{Variant: form.String()})
				}
			}
		},
	}, nil
}

func sortedScores(all []Scored) (scores stats.Set) {
	for _, scored := range all {
		scores = append(scores, stats.Scores{Scaling: string(scored.Scaling), Distance: scored.Distance, Summaries: score.Summaries.Of(scored.Score)})
	}
	slices.SortFunc(scores, func(a, b stats.Scores) int {
		return cmp.Or(cmp.Compare(a.Scaling, b.Scaling), cmp.Compare(a.Distance.String(), b.Distance.String()))
	})
	return scores
}
