package study

import (
	estimators "whichnorm/internal/analysis/dimension"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/search/metric"
	"whichnorm/stages/dimension"
	"whichnorm/stages/neighbors"
)

func init() { register[dimensionSection]("dimension") }

// dimensionSection estimates each data set's intrinsic dimension. It has no keys.
type dimensionSection struct{}

func (dimensionSection) Plan(b *Builder) (Steps, error) { return Steps{EachSet: b.Dimensions}, nil }

// Dimensions adds the tasks of all ten estimators, as their papers define them. Their
// rows appear in the view dimensions.
func (b *Builder) Dimensions(set *Set) {
	b.dimensions(set, dimension.Spectrum{Table: dimension.Table{Features: set.Features, Scaling: scale.ZScore}})
}

// RobustDimensions is Dimensions under any scaling, without far rows and near copies.
func (b *Builder) RobustDimensions(set *Set, scaling scale.Method) {
	b.dimensions(set, dimension.Spectrum{Table: dimension.Table{Features: set.Features, Scaling: scaling, Robust: true}, Names: set.Names})
}

func (b *Builder) dimensions(set *Set, spectrum dimension.Spectrum) {
	labels := set.NodeLabels()
	b.Share(spectrum, labels)
	rows := dimension.Rows.Of(b.Share(dimension.Distinct{Table: spectrum.Table}, labels))
	search := neighbors.Spec{Inputs: neighbors.Inputs{Rows: rows}, Distance: metric.Norm(2), Depth: estimators.Depth}
	lists := neighbors.Lists.Of(b.Share(search, labels.WithDetail("distinct")))
	b.Share(dimension.Spec{Rows: rows, Lists: lists, Robust: spectrum.Robust}, labels)
}
