package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/search/metric"
	"whichnorm/stages/sweep"
)

func init() { register[sweepSection]("feature_bootstrap") }

// sweepSection scores distances on random shares of each table's leading columns.
type sweepSection struct {
	P        []Exponent        `toml:"p"`
	Named    []metric.Distance `toml:"distance"`
	Scalings []scale.Method    `toml:"scaling"`
	Features []int             `toml:"features"`
	Shares   []float64         `toml:"share"`
	Draws    *int              `toml:"draws"`
}

const maxFeatureDraws = 10_000

func (s sweepSection) Plan(b *Builder) (Steps, error) {
	grid := b.Grid.Over(Grid{P: s.P, Named: s.Named, Scalings: s.Scalings}).Over(Grid{Named: metric.PaperNorms(), Scalings: []scale.Method{scale.ZScore}})
	spec := sweep.Spec{
		Distances: grid.Distances(),
		Counts:    rising(s.Features),
		Shares:    rising(given(s.Shares, []float64{0.5, 1})),
		Draws:     *cmp.Or(s.Draws, new(100)),
		Seed:      b.Seed,
	}
	slices.SortFunc(spec.Distances, func(a, b metric.Distance) int { return cmp.Compare(a.String(), b.String()) })
	switch {
	case len(spec.Distances) == 0 || len(spec.Shares) == 0 || len(grid.Scalings) == 0:
		return Steps{}, errors.New("an empty list leaves nothing to score; fill it, or remove its key to get the default")
	case len(spec.Counts) > 0 && spec.Counts[0] < 1:
		return Steps{}, fmt.Errorf("features = %d leaves no column; use counts from 1", spec.Counts[0])
	case !(spec.Shares[0] > 0 && slices.Max(spec.Shares) <= 1):
		return Steps{}, fmt.Errorf("share = %v: each must be above 0 and at most 1", spec.Shares)
	case spec.Draws < 1 || spec.Draws > maxFeatureDraws:
		return Steps{}, fmt.Errorf("draws = %d: use a number from 1 to %d", spec.Draws, maxFeatureDraws)
	}
	return Steps{NeedsLabel: true, Takes: distanceList | scalingList, EachSet: func(set *Set) {
		for _, scaling := range distinct(grid.Scalings) {
			scaled := b.Scale(set, scaling)
			spec.Matrix, spec.Labels, spec.Groups = scaled.Matrix, set.Labels, set.Groups
			b.Share(spec, scaled.NodeLabels())
		}
	}}, nil
}
