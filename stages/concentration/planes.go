package concentration

import (
	"whichnorm/internal/analysis/concentration"
	"whichnorm/internal/analysis/synthetic"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// Planes draws small sets in the unit square, and finds each one's nearest and
// farthest pair under each distance (norms paper, Figure 2).
type Planes struct {
	Sets, Points int
	Distances    []metric.Distance
	Seed         uint64
}

// PointRow is a point of a set. Both count from 1.
type PointRow struct {
	Plane int     `db:"plane"`
	Point int     `db:"point"`
	X     float64 `db:"x"`
	Y     float64 `db:"y"`
}

func (PointRow) Table() string { return "plane_points" }

// PairsRow is the extreme pairs of a set under one distance.
type PairsRow struct {
	Plane     int      `db:"plane"`
	Distance  string   `db:"distance"`
	P         *float64 `db:"p"`
	RC        *float64 `db:"rc"`
	NearestA  int32    `db:"nearest_a"`
	NearestB  int32    `db:"nearest_b"`
	FarthestA int32    `db:"farthest_a"`
	FarthestB int32    `db:"farthest_b"`
}

func (PairsRow) Table() string { return "plane_pairs" }

func (Planes) Stage() string { return "planes" }

// Run draws and measures the sets.
func (s Planes) Run(ctx *task.Context) error {
	var cells []PointRow
	var pairs []PairsRow
	for plane := 1; plane <= s.Sets; plane++ {
		set := synthetic.Cube(s.Points, 2, s.Seed, plane)
		for i := range set.Rows {
			cells = append(cells, PointRow{plane, i + 1, set.At(i, 0), set.At(i, 1)})
		}
		spreads, err := concentration.Measure(ctx, set, s.Distances, []int{2}, concentration.Options{})
		if err != nil {
			return err
		}
		for i, distance := range s.Distances {
			near, far := spreads[i][0].Nearest, spreads[i][0].Farthest
			pairs = append(pairs, PairsRow{plane, distance.String(), distance.Exponent(), spreads[i][0].RC, near[0] + 1, near[1] + 1, far[0] + 1, far[1] + 1})
		}
	}
	task.Insert(ctx, cells...)
	task.Insert(ctx, pairs...)
	return nil
}
