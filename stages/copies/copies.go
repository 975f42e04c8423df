// Package copies is the stage that keeps rows from voting for each other where they
// are equal, or near in time.
package copies

import (
	"fmt"
	"slices"

	"whichnorm/internal/data/copies"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/task"
)

// The stage's outputs.
var (
	Groups  = task.NewPort[dataset.Groups]("groups") // Empty where any row may vote for any other.
	Summary = task.NewPort[copies.Summary]("summary")
	TimeUse = task.NewPort[intake.TimeUse]("time")
)

// Spec applies a policy to one table.
type Spec struct {
	Features task.Input[*matrix.Dense]
	Widths   task.Input[[]int]
	Groups   task.Input[dataset.Groups] // Optional.
	Policy   copies.Policy
	Times    task.Input[intake.Times]
	Labels   task.Input[dataset.Labels] // Optional. Without them, only a time that the user chose counts.
}

func (Spec) Stage() string { return "copies" }

// Run finds the copies, and then the blocks of time.
func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	features := s.Features.Read(in)
	widths := s.Widths.Read(in)
	groups := s.Groups.Read(in)
	labels := s.Labels.Read(in)
	times := s.Times.Read(in)
	if in.Err != nil {
		return in.Err
	}
	groups, summary := copies.Resolve(ctx, features, widths, groups, s.Policy)
	if summary.Grouped && slices.Max(groups) == 0 {
		return fmt.Errorf("equal rows join the whole table into one group, so no row could have a neighbour; use %s", option.Duplicates.With("keep"))
	}
	var use intake.TimeUse
	if times.Chosen || len(labels) > 0 {
		var err error
		if groups, use, err = blockByTime(ctx, features, labels, groups, times); err != nil {
			return err
		}
	}
	if use != (intake.TimeUse{}) {
		task.Insert(ctx, timeRow(use))
	}
	TimeUse.Put(ctx, use)
	Groups.Put(ctx, groups)
	Summary.Put(ctx, summary)
	task.Insert(ctx, row{string(summary.Policy), summary.Copies, summary.Grouped})
	return nil
}

type row struct {
	Policy  string `db:"policy"`
	Copies  int    `db:"copies"`
	Grouped bool   `db:"grouped"`
}

func (row) Table() string { return "copy_counts" }
