package study

import (
	"whichnorm/internal/dim"
	"whichnorm/internal/lp"
	"whichnorm/stages/dimension"
	"whichnorm/stages/neighbors"
)

func init() { register[dimensionSection]("dimension") }

// dimensionSection estimates each data set's intrinsic dimension. It has no keys.
type dimensionSection struct{}

func (dimensionSection) Plan(b *Builder) (Steps, error) { return Steps{EachSet: b.Dimensions}, nil }

// Dimensions adds the tasks of all ten estimators. Their rows appear in the view dimensions.
func (b *Builder) Dimensions(set *Set) {
	labels := set.NodeLabels()
	b.Share(dimension.Spectrum{Features: set.Features}, labels)
	rows := dimension.Rows.Of(b.Share(dimension.Distinct{Features: set.Features}, labels))
	search := neighbors.Spec{Inputs: neighbors.Inputs{Rows: rows}, Distance: lp.Norm(2), Depth: dim.Depth}
	lists := neighbors.Lists.Of(b.Share(search, labels.WithDetail("distinct")))
	b.Share(dimension.Spec{Rows: rows, Lists: lists}, labels)
}
