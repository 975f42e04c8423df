package study

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	laws "whichnorm/internal/analysis/dimension/exponent"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/limits"
	"whichnorm/pipeline/task"
	"whichnorm/stages/exponent"
	"whichnorm/stages/points"
)

func init() { register[exponentSection]("exponent") }

// exponentSection runs the exponent paper's simulation, and two controls without
// a boundary. What it leaves out is as in the built-in study.
type exponentSection struct {
	Points     *int  `toml:"points"`
	Cube       []int `toml:"cube"`  // Dimensions.
	Torus      []int `toml:"torus"` // Dimensions.
	Sierpinski *bool `toml:"sierpinski"`
}

func (s exponentSection) Plan(b *Builder) (Steps, error) {
	n, sierpinski := *cmp.Or(s.Points, new(32_000)), *cmp.Or(s.Sierpinski, new(true))
	cubes, tori := rising(given(s.Cube, []int{1, 5, 10, 20, 40})), rising(given(s.Torus, []int{5}))
	if len(cubes)+len(tori) == 0 && !sierpinski {
		return Steps{}, errors.New("there is no set to draw; give cube or torus a dimension, or set sierpinski = true")
	}
	err := cmp.Or(
		inRange("points", exponent.Orders+1, limits.Rows, n),
		inRange("cube", 1, maxSimulatedDimension, cubes...), inRange("torus", 1, maxSimulatedDimension, tori...),
		limits.CheckShape(n, slices.Max(slices.Concat(cubes, tori, []int{2}))),
	)
	for _, d := range tori {
		if err == nil {
			err = laws.Torus{N: n, D: d, K: exponent.Orders}.Check()
		}
	}
	add := func(name string, draw task.Spec, wraps bool) {
		set := &Set{Name: name, Variant: simulated}
		set.Features = points.Matrix.Of(b.Share(draw, set.NodeLabels()))
		spec := exponent.Spec{Points: set.Features}
		if !wraps {
			spec.Lists = b.Search(b.Scale(set, scale.None), metric.Norm(2), exponent.Orders)
		}
		b.Share(spec, set.NodeLabels())
	}
	return Steps{Finally: func() {
		for _, d := range cubes {
			add("cube-"+strconv.Itoa(d), points.Cube{N: n, D: d, Seed: b.Seed}, false)
		}
		for _, d := range tori {
			add("torus-"+strconv.Itoa(d), points.Cube{N: n, D: d, Seed: b.Seed}, true)
		}
		if sierpinski {
			add("sierpinski", points.Sierpinski{N: n, Seed: b.Seed}, false)
		}
	}}, err
}
