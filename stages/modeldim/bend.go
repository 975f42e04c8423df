// Package modeldim holds the stages that try estimates of a model's dimension on
// random data: m* of multidimensional scaling, and the degree of a polynomial.
package modeldim

import (
	"errors"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/analysis/synthetic"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/parallel"
	"whichnorm/pipeline/task"
)

// Bend draws one kind of cloud many times, and estimates its dimension by each
// reading of the paper's rule.
type Bend struct {
	Cloud synthetic.Cloud
	Draws int
	Seed  uint64
}

func (Bend) Stage() string { return "mstar" }

func (b Bend) Run(ctx *task.Context) error {
	c := b.Cloud
	draws, errs := make([]synthetic.Curves, b.Draws), make([]error, b.Draws)
	parallel.For(ctx, b.Draws, func(draw int) {
		s, err := c.Draw(ctx, random.New(b.Seed, "mstar", c.Model, c.Dimension, draw))
		if errs[draw] = err; err == nil {
			draws[draw], errs[draw] = c.Measure(ctx, s)
		}
	})
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for _, reading := range []struct {
		name     string
		estimate func(synthetic.Curves) int
	}{
		{"largest bend", func(c synthetic.Curves) int { return c.Bend }},
		{"smallest bend", func(c synthetic.Curves) int { return 1 + floats.MinIdx(synthetic.Bends(c.Eigenvalues)) }},
		{"stress", func(c synthetic.Curves) int { return 1 + floats.MaxIdx(synthetic.Bends(c.Stress)) }},
		{"stress from 2", func(c synthetic.Curves) int { return 2 + floats.MaxIdx(synthetic.Bends(c.Stress[1:])) }},
	} {
		counts := make([]int, c.Points+1)
		for _, curves := range draws {
			counts[reading.estimate(curves)]++
		}
		for estimate, count := range counts {
			if count > 0 {
				task.Insert(ctx, bendCount{c.Model, c.Dimension, reading.name, estimate, count})
			}
		}
	}
	for m := range c.Space + 1 {
		mean := bendMean{Model: c.Model, Dimension: c.Dimension, M: m}
		for _, curves := range draws {
			mean.Alpha += curves.Eigenvalues[m] / float64(b.Draws)
			mean.Stress += curves.Stress[m] / float64(b.Draws)
		}
		task.Insert(ctx, mean)
	}
	return nil
}

type bendCount struct {
	Model     int    `db:"model"`
	Dimension int    `db:"m0"`
	Reading   string `db:"reading"`
	Estimate  int    `db:"estimate"`
	Draws     int    `db:"draws"`
}

func (bendCount) Table() string { return "bend_counts" }

type bendMean struct {
	Model     int     `db:"model"`
	Dimension int     `db:"m0"`
	M         int     `db:"m"`
	Alpha     float64 `db:"alpha"`
	Stress    float64 `db:"stress"`
}

func (bendMean) Table() string { return "bend_means" }
