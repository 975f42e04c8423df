package compare

import (
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// Skipped returns the output of Screen that lists the distances dropped in a space.
func Skipped(space compare.Space) task.Port[[]metric.Distance] {
	return task.NewPort[[]metric.Distance]("skipped " + string(space.Scaling) + " " + space.Learner.String())
}

// Screen drops a plan's searches that do not suit the table, or are hopeless on a few of its rows.
type Screen struct {
	Table
	FoldOf task.Input[[]uint8] // Optional.
	Plan   compare.Plan
}

type droppedRow struct {
	settingColumns
	N     int     `db:"n"`
	Score float64 `db:"score"`
}

func (droppedRow) Table() string { return "knn_dropped" }

func (Screen) Stage() string { return "screen" }

func (s Screen) Run(ctx *task.Context) error {
	in := ctx.Reader()
	contest := compare.Contest{Plan: s.Plan, Table: s.Read(in), FoldOf: s.FoldOf.Read(in)}
	if in.Err != nil {
		return in.Err
	}
	dropped, err := contest.Screen(ctx)
	for _, search := range s.Plan.Searches {
		var distances []metric.Distance
		for _, e := range slices.DeleteFunc(slices.Clone(dropped), func(e compare.Entry) bool { return e.Space != search.Space }) {
			distances = append(distances, e.Distance)
		}
		Skipped(search.Space).Put(ctx, distances)
	}
	for _, e := range dropped {
		if e.N > 0 {
			task.Insert(ctx, droppedRow{columnsOf(e.Setting()), e.N, e.Score})
		}
	}
	return err
}
