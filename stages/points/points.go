// Package points is the stage that draws a seeded set of points.
package points

import (
	"whichnorm/internal/analysis/synthetic"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// Matrix has a row for each point.
var Matrix = task.NewPort[*matrix.Dense]("matrix")

// Cube draws N uniform points in D dimensions.
type Cube struct {
	N, D int
	Seed uint64
}

func (Cube) Stage() string { return "points" }

func (c Cube) Run(ctx *task.Context) error {
	Matrix.Put(ctx, synthetic.Cube(c.N, c.D, c.Seed, 0))
	return nil
}

// Sierpinski draws N points on the Sierpinski triangle.
type Sierpinski struct {
	N    int
	Seed uint64
}

func (Sierpinski) Stage() string { return "points" }

func (s Sierpinski) Run(ctx *task.Context) error {
	Matrix.Put(ctx, synthetic.Sierpinski(s.N, s.Seed))
	return nil
}
