// Package copies is the stage that keeps rows from voting for each other where they
// are equal, or near in time.
package copies

import (
	"context"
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

func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	t := dataset.Table{Features: s.Features.Read(in), Widths: s.Widths.Read(in), Groups: s.Groups.Read(in), Labels: s.Labels.Read(in)}
	times := s.Times.Read(in)
	if in.Err != nil {
		return in.Err
	}
	groups, summary, use, err := Separate(ctx, t, s.Policy, times)
	if err != nil {
		return err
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

// Separate returns a table's groups after finding its copies, and then its blocks of time.
func Separate(ctx context.Context, t dataset.Table, policy copies.Policy, times intake.Times) (groups dataset.Groups, summary copies.Summary, use intake.TimeUse, err error) {
	groups, summary = copies.Resolve(ctx, t.Features, t.Widths, t.Groups, policy)
	if summary.Grouped && slices.Max(groups) == 0 {
		err = fmt.Errorf("equal rows join the whole table into one group, so no row could have a neighbour; use %s", option.Duplicates.With("keep"))
	} else if times.Chosen || len(t.Labels) > 0 {
		groups, use, err = blockByTime(ctx, t.Features, t.Labels, groups, times)
	}
	return groups, summary, use, err
}

type row struct {
	Policy  string `db:"policy"`
	Copies  int    `db:"copies"`
	Grouped bool   `db:"grouped"`
}

func (row) Table() string { return "copy_counts" }
