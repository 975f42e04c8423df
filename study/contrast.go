package study

import (
	"cmp"
	"errors"
	"slices"

	measure "whichnorm/internal/concentration/hubness"
	"whichnorm/internal/lp"
	"whichnorm/internal/scale"
	"whichnorm/stages/bootstrap"
	"whichnorm/stages/concentration"
	"whichnorm/stages/hubness"
	"whichnorm/stages/neighbors"
	"whichnorm/stages/score"
)

func init() { register[contrastSection]("contrast") }

// contrastSection measures each data set's relative contrast, coefficient of
// variation and hubness. Its lists default to those of [knn].
type contrastSection struct {
	P        []Exponent     `toml:"p"`
	Named    []lp.Distance  `toml:"distance"`
	Scalings []scale.Method `toml:"scaling"`
	Sample   *int           `toml:"sample"`
}

const defaultSample = 2000

func (s contrastSection) Plan(b *Builder) (Steps, error) {
	own := b.Grid.Over(Grid{P: s.P, Named: s.Named, Scalings: s.Scalings})
	if grid := own.Over(PaperGrid()); len(grid.Distances()) == 0 || len(grid.Scalings) == 0 {
		return Steps{}, errors.New("an empty list leaves nothing to measure; fill it, or remove its key to get the default")
	}
	sample := *cmp.Or(s.Sample, new(defaultSample))
	if err := inRange("sample", 3, maxPairedPoints, sample); err != nil {
		return Steps{}, err
	}
	// A set waits until the later sections have added its tasks, to share their searches.
	var waiting *Set
	addWaiting := func() {
		if waiting != nil {
			b.contrast(waiting, own, sample)
		}
	}
	return Steps{EachSet: func(set *Set) { addWaiting(); waiting = set }, Finally: addWaiting}, nil
}

func (b *Builder) contrast(set *Set, own Grid, sample int) {
	scored, depth := b.scoredGrid(set)
	grid := own.Over(scored).Over(PaperGrid())
	// Without labels and groups, so that the sample depends on the features alone.
	order := bootstrap.Units.Of(b.Share(bootstrap.Order{Features: set.Features}, set.NodeLabels().WithDetail("rows")))
	for _, scaling := range distinct(grid.Scalings) {
		scaled := b.Scale(set, scaling)
		for _, distance := range grid.Distances() {
			labels := scaled.NodeLabels().WithDetail(distance.String())
			b.Share(concentration.Spec{Matrix: scaled.Matrix, Distance: distance, Order: order, Sample: sample, Seed: b.Seed}, labels)
			b.Share(hubness.Spec{Lists: b.Search(scaled, distance, max(depth, measure.K)), Matrix: scaled.Matrix, Groups: set.Groups}, labels)
		}
	}
}

// scoredGrid returns the distances and scalings that the graph scores on a set,
// and the depth of their searches.
func (b *Builder) scoredGrid(set *Set) (grid Grid, depth int) {
	for name, node := range b.added {
		if spec, ok := node.Spec().(score.Spec); ok && name.labels.Dataset == set.Name && name.labels.Variant == set.Variant {
			search := spec.Lists.Source().Producer.Spec().(neighbors.Spec)
			grid.Named, grid.Scalings = append(grid.Named, search.Distance), append(grid.Scalings, scale.Method(name.labels.Scaling))
			depth = max(depth, search.Depth)
		}
	}
	slices.SortFunc(grid.Named, compareDistances)
	slices.Sort(grid.Scalings)
	return grid, depth
}

func compareDistances(a, b lp.Distance) int {
	return cmp.Or(cmp.Compare(a.Family, b.Family), cmp.Compare(a.P, b.P))
}
