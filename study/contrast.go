package study

import (
	"cmp"
	"errors"
	"slices"

	"whichnorm/internal/analysis/compare"
	measure "whichnorm/internal/analysis/concentration"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/search/metric"
	stage "whichnorm/stages/compare"
	"whichnorm/stages/concentration"
)

func init() { register[contrastSection]("contrast") }

// contrastSection measures each data set's relative contrast, coefficient of
// variation and hubness. Its lists default to those of [knn].
type contrastSection struct {
	P        []Exponent        `toml:"p"`
	Named    []metric.Distance `toml:"distance"`
	Scalings []scale.Method    `toml:"scaling"`
	Sample   *int              `toml:"sample"`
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
	return Steps{Takes: distanceList | scalingList, EachSet: func(set *Set) { b.contrast(set, own, sample) }}, nil
}

func (b *Builder) contrast(set *Set, own Grid, sample int) {
	// Searches as deep as those of [knn] are shared with it.
	grid, depth := own.Over(b.compared).Over(PaperGrid()), slices.Max(append(b.compared.Ks(), measure.HubnessK))
	// Without labels and groups, so that the sample depends on the features alone.
	order := stage.Units.Of(b.Share(stage.Order{Table: stage.Table{Features: set.Features}, Rows: compare.AllRows}, set.NodeLabels().WithDetail("rows")))
	for _, scaling := range distinct(grid.Scalings) {
		scaled := b.Scale(set, scaling)
		for _, distance := range grid.Distances() {
			labels := scaled.NodeLabels().WithDetail(distance.String())
			b.Share(concentration.Spec{Matrix: scaled.Matrix, Distance: distance, Order: order, Sample: sample, Seed: b.Seed}, labels)
			b.Share(concentration.Hubness{Lists: b.Search(scaled, distance, depth), Matrix: scaled.Matrix, Groups: set.Groups}, labels)
		}
	}
}
