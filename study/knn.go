package study

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"whichnorm/internal/knn"
	"whichnorm/internal/lp"
	"whichnorm/internal/scale"
	measures "whichnorm/internal/score"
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
}

// PaperGrid returns the norms paper's settings, under the default tie rule.
func PaperGrid() Grid {
	return Grid{
		Named:    lp.Eight(),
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
	// The statistics get their inputs sorted, so that reordering a list reruns nothing.
	sets := make(map[string]stats.Set)
	return Steps{
		EachSet: func(set *Set) {
			var scores stats.Set
			for _, scored := range b.Compare(set, grid) {
				scores = append(scores, stats.Scores{Scaling: string(scored.Scaling), Distance: scored.Distance, Summaries: score.Summaries.Of(scored.Score)})
			}
			slices.SortFunc(scores, func(a, b stats.Scores) int {
				return cmp.Or(cmp.Compare(a.Scaling, b.Scaling), cmp.Compare(a.Distance.String(), b.Distance.String()))
			})
			sets[set.Name] = scores
			if s.Verdict != "" {
				b.Judge(set, grid, s.Verdict)
			}
		},
		Finally: func() {
			var across stats.Spec
			for _, name := range slices.Sorted(maps.Keys(sets)) {
				across.Sets = append(across.Sets, sets[name])
			}
			b.Graph.Add(across, pipeline.Labels{})
		},
	}, nil
}
