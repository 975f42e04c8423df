package study

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/sys/limits"
	"whichnorm/pipeline"
	"whichnorm/stages/concentration"
	"whichnorm/stages/points"
)

func init() { register[concentrationSection]("concentration") }

// concentrationSection runs the norms paper's simulations on uniform points: its
// Figures 2 and 3, and Table 1. What it leaves out is as in the paper.
type concentrationSection struct {
	P               []Exponent `toml:"p"`
	Points          *int       `toml:"points"`
	Dimensions      []int      `toml:"dimensions"`
	TablePoints     []int      `toml:"table_points"`
	TableDimensions []int      `toml:"table_dimensions"`
	Draws           *int       `toml:"draws"`
}

const (
	// simulated is the variant of a drawn set, which keeps it apart from a file of its name.
	simulated = "simulated"
	// maxPairedPoints bounds a set whose pairs are all visited.
	maxPairedPoints = 100_000
	// maxSimulatedDimension bounds the dimension of drawn points.
	maxSimulatedDimension = 10_000
	// Table 1 is about small sets, and is computed without vector kernels.
	maxTablePoints, maxDraws = 1000, 1_000_000
)

func (s concentrationSection) Plan(b *Builder) (Steps, error) {
	paperDimensions := []int{1, 2, 3, 4}
	for d := 5; d <= 200; d += 5 {
		paperDimensions = append(paperDimensions, d)
	}
	distances := b.Grid.Over(Grid{P: s.P}).Over(PaperGrid()).Distances()
	slices.SortFunc(distances, compareDistances)
	n, draws := *cmp.Or(s.Points, new(10_000)), *cmp.Or(s.Draws, new(1000))
	dimensions, tablePoints := rising(given(s.Dimensions, paperDimensions)), rising(given(s.TablePoints, []int{10, 20, 100}))
	tableDimensions := rising(given(s.TableDimensions, []int{1, 2, 3, 4, 10, 15, 20, 100}))
	if len(distances) == 0 || len(dimensions) == 0 || len(tableDimensions) == 0 {
		return Steps{}, errors.New("an empty list leaves nothing to measure; fill it, or remove its key to get the default")
	}
	err := cmp.Or(
		inRange("points", 3, maxPairedPoints, n), inRange("dimensions", 1, maxSimulatedDimension, dimensions...),
		inRange("table_points", 3, maxTablePoints, tablePoints...), inRange("table_dimensions", 1, maxSimulatedDimension, tableDimensions...),
		inRange("draws", 1, maxDraws, draws), limits.CheckShape(n, slices.Max(dimensions)),
	)
	return Steps{Takes: distanceList, Finally: func() {
		labels := pipeline.Labels{Dataset: "uniform", Scaling: string(scale.None), Variant: simulated}
		cube := b.Share(points.Cube{N: n, D: slices.Max(dimensions), Seed: b.Seed}, labels)
		for _, distance := range distances {
			b.Share(concentration.Spec{Matrix: points.Matrix.Of(cube), Distance: distance, Dimensions: dimensions}, labels.WithDetail(distance.String()))
		}
		for _, size := range tablePoints {
			b.Share(concentration.Contest{Points: size, Draws: draws, Dimensions: tableDimensions, Seed: b.Seed}, labels.WithDetail(strconv.Itoa(size)))
		}
		b.Share(concentration.Planes{Sets: 10, Points: 10, Distances: distances, Seed: b.Seed}, labels)
	}}, err
}
