// Package stats is the stage that compares distances and scalings across tasks,
// for every k, tie rule and indicator that was scored.
package stats

import (
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// Spec holds the scores of every data set. Each label column of a set is one task.
// The result depends on the order of neither the sets nor their scores.
type Spec struct {
	Sets []Set
}

// Set holds one data set's scores, under each scaling and distance.
type Set []Scores

// Scores is the score stage's output for one scaling and distance.
type Scores struct {
	Scaling   string
	Distance  metric.Distance
	Summaries task.Input[score.Summaries]
}

func (Spec) Stage() string { return "stats" }

// Run inserts the rows of stats_ranks and stats_pairs.
func (s Spec) Run(ctx *task.Context) error {
	sheets, err := s.sheets(ctx)
	if err != nil {
		return err
	}
	for _, sheet := range sheets {
		if err := ctx.Err(); err != nil {
			return err
		}
		task.Insert(ctx, sheet.rankRows()...)
		task.Insert(ctx, sheet.pairRows()...)
	}
	return nil
}
