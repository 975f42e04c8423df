package copies

import (
	"context"
	"fmt"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/timeblocks"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
)

// blockByTime returns blocks of time in place of the groups, where the user named the time
// or neighbours are far nearer in it than chance. The file's order never acts unasked,
// so that no score depends on it.
func blockByTime(ctx context.Context, features *matrix.Dense, labels dataset.Labels, groups dataset.Groups, times intake.Times) (dataset.Groups, intake.TimeUse, error) {
	var use intake.TimeUse
	var line intake.Timeline
	if len(labels) == 0 { // The rows are then all of one class.
		labels = dataset.Labels{dataset.NewLabel("", make([]string, features.Rows))}
	}
	if times.Chosen {
		line = times.Columns[0]
	} else {
		at, err := mostDrifting(ctx, features, labels[0], groups, times.Columns)
		if err != nil {
			return nil, use, err
		}
		if at < 0 {
			use.OrderDrifts, err = timeblocks.Inflates(ctx, features, labels[0], groups, intake.InFileOrder(features.Rows).Values)
			return groups, use, err
		}
		line, use.Argument = times.Columns[at], times.Columns[at].Argument
	}
	use.Title = line.Title
	blocks, err := timeblocks.Choose(ctx, features, labels[0], groups, line.Values)
	if err != nil {
		return nil, use, err
	}
	if blocks != nil {
		use.Blocks = int(slices.Max(blocks)) + 1
		return blocks, use, nil
	}
	if len(groups) == 0 {
		return nil, use, fmt.Errorf("%w: every row has the same value in %s, so no row could have a neighbour; choose another column", option.Time, line.Title)
	}
	return groups, use, nil
}

type timeRow struct {
	Title       string `db:"title"`
	Argument    string `db:"argument"`
	Blocks      int    `db:"blocks"`
	OrderDrifts bool   `db:"order_drifts"`
}

func (timeRow) Table() string { return "time_uses" }

// mostDrifting returns the index of the timeline with the strongest drift, or -1 if none is strong.
func mostDrifting(ctx context.Context, features *matrix.Dense, label dataset.Label, groups dataset.Groups, lines []intake.Timeline) (int, error) {
	best, share := -1, 0.0
	for i, line := range lines {
		drift, err := timeblocks.MeasureDrift(ctx, features, label, groups, line.Values)
		if err != nil {
			return -1, err
		}
		if drift.Strong() && drift.Share > share+1e-9 {
			best, share = i, drift.Share
		}
	}
	return best, nil
}
